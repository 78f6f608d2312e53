# The paper's six subreddits, collected afresh: --configfile config/reddit.yaml
# Listings reach only recent posts. For the paper's years, put `dumps` in place of `api`.

topics: [trump_reddit, abortion_reddit, religion_reddit]
datasets:
  trump_reddit:
    name: Trump (collected)
    subject: Donald Trump
    expert: political scientist
    subreddits: [AskTrumpSupporters]
    api: {posts: 200}
    flairs: stanceflow:flairs/trump.csv
  abortion_reddit:
    name: Abortion (collected)
    subject: abortion
    expert: bioethicist
    subreddits: [Abortiondebate, prochoice, prolife]
    api: {posts: 310}
    flairs: stanceflow:flairs/abortion.csv
  religion_reddit:
    name: Religion (collected)
    subject: religion
    expert: theologian
    subreddits: [DebateReligion, religion]
    api: {posts: 325}
    flairs: stanceflow:flairs/religion.csv
