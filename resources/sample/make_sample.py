"""Write the synthetic dump beside this file. Every name and text in it is invented."""

import json
import random
from pathlib import Path
from typing import Any

USERS, POSTS, COMMENTS = 150, 16, 420
START, MONTH = 1_704_067_200, 2_630_000
FLAIRS = {"tea": ["Team Tea", "Leaf Loyalist"], "coffee": ["Team Coffee", ":cup: Bean believer"]}
OTHER_FLAIRS = [None, None, "Just thirsty", "Tea by day, coffee by night"]
KINDS = {
    "tea": ["green tea", "a pot of oolong", "black tea", "loose-leaf tea"],
    "coffee": ["espresso", "filter coffee", "a dark roast", "cold brew"],
}
PRAISE = ["Nothing beats {}.", "I start each day with {}.", "Give me {} any time.", "I love {}."]
SCORN = ["I never liked {}.", "Honestly, {} is overrated.", "I gave up {} years ago."]
NEUTRAL = ["It depends on the water.", "The mug matters most.", "Fair point.", "Is that so?"]
MOMENTS = ["breakfast", "a rainy day", "a long drive", "the office", "camping", "a late night"]

rng = random.Random(0)
people = []
for number in range(USERS):
    side = rng.choice(list(KINDS))
    flair = rng.choice(FLAIRS[side] if rng.random() < 0.88 else OTHER_FLAIRS)
    people.append({"side": side, "author": f"synthetic_{number:03}", "author_flair_text": flair})


def says(person: dict[str, Any]) -> str:
    own = person["side"]
    other = "tea" if own == "coffee" else "coffee"
    options = [
        *(praise.format(rng.choice(KINDS[own])) for praise in rng.sample(PRAISE, 3)),
        rng.choice(SCORN).format(rng.choice(KINDS[other])),
        rng.choice(NEUTRAL),
    ]
    return " ".join(rng.sample(options, rng.randint(1, 2)))


def record(person: dict[str, Any], id_: str, created: int, **rest: Any) -> dict[str, Any]:
    shared = {"id": id_, "subreddit": "SyntheticTeaOrCoffee", "created_utc": created}
    return shared | {key: person[key] for key in ("author", "author_flair_text")} | rest


posts = [
    record(
        person,
        f"p{n}",
        START + n * MONTH // 2,
        title=f"Tea or coffee for {MOMENTS[n % len(MOMENTS)]}?",
        selftext=says(person),
    )
    for n, person in enumerate(rng.sample(people, POSTS))
]
comments: list[dict[str, Any]] = []
sides = {person["author"]: person["side"] for person in people}
for n in range(COMMENTS):
    person, post = people[n % USERS], rng.choice(posts)
    link = f"t3_{post['id']}"
    rivals = [c for c in comments if c["link_id"] == link and sides[c["author"]] != person["side"]]
    parent = f"t1_{rng.choice(rivals)['id']}" if rivals and rng.random() < 0.45 else link
    place = {"link_id": link, "parent_id": parent}
    comments.append(
        record(person, f"c{n}", post["created_utc"] + n + 1, body=says(person), **place)
    )

# Something for the filters and the scrubber to do.
comments[40] |= {"author": "[deleted]", "body": "[deleted]"}
comments[80] |= {"author": "AutoModerator", "body": "Keep it friendly. *I am a bot.*"}
comments[120]["body"] += " Ask u/synthetic_007, or write to kettle@example.com."

for name, records in {"submissions": posts, "comments": comments}.items():
    lines = (json.dumps(item, separators=(",", ":")) + "\n" for item in records)
    Path(__file__).with_name(f"{name}.ndjson").write_text("".join(lines), encoding="utf-8")
