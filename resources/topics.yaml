# ControBench's released graphs. `dataset` has the keys of a user's own. An import that does not
# give the sizes under `expect`, which are those of the paper's Table 2, is refused.

trump:
  source: controbench/graph_data_trump.json
  expect: {classes: 2, posts: 198, users: 2067, edges: 4975}
  dataset:
    name: Trump
    subject: Donald Trump
    expert: political scientist
    flairs: stanceflow:flairs/trump.csv
    exclude: [Undecided] # 3.9% of users: the paper leaves them out, but its threshold would not.

abortion:
  source: controbench/graph_data_abortion.json
  expect: {classes: 3, posts: 938, users: 2176, edges: 11224}
  dataset:
    name: Abortion
    subject: abortion
    expert: bioethicist
    flairs: stanceflow:flairs/abortion.csv

religion:
  source: controbench/graph_data_religion.json
  expect: {classes: 9, posts: 647, users: 3127, edges: 10326}
  dataset:
    name: Religion
    subject: religion
    expert: theologian
    flairs: stanceflow:flairs/religion.csv
