"""A made-up dispute whose texts never name their target, and an LLM script that knows its facts."""

import json
import re

# What a supporter of the first thinks of the second. Every other pair is unrelated.
LINKS = {
    ("coal", "smoke"): ("favor", "definite"),
    ("smoke", "filters"): ("against", "definite"),
    ("filters", "Clean Air"): ("favor", "probable"),
    ("bicycles", "motorways"): ("against", "probable"),
    ("motorways", "traffic: cars, vans"): ("favor", "definite"),
    ("traffic: cars, vans", "Clean Air"): ("against", "definite"),
}
VERBS = {"adore": "favor", "detest": "against", "noticed": "none"}
# Three edges from the target, so the stance on it follows only at k = 3.
TRUTH = {
    "I adore coal": "against",
    "I detest coal": "favor",
    "I adore bicycles": "favor",
    "I detest bicycles": "against",
    "I noticed coal": "none",
    "I adore jam": "none",
}
# These bring the nodes in between into the graph.
OTHERS = [
    f"I {verb} {thing}"
    for verb in VERBS
    for thing in ("smoke", "filters", "motorways", "traffic: cars, vans")
]


def rows():
    about_air = [{"text": text, "target": "Clean Air", "stance": s} for text, s in TRUTH.items()]
    others = [{"text": t, "target": "=Town, plans", "stance": VERBS[t.split()[1]]} for t in OTHERS]
    return [{"id": f"n{n}"} | row for n, row in enumerate(about_air + others)]


def quotations(prompt):
    return [json.loads(found) for found in re.findall(r'"(?:[^"\\]|\\.)*"', prompt)]


def reply(prompt):
    if "NO TARGET" in prompt:
        _, verb, thing = quotations(prompt)[0].split(maxsplit=2)
        return f"TARGET: {thing} | {VERBS[verb]}"
    if "A person supports" in prompt:
        stance, certainty = LINKS.get(tuple(quotations(prompt)), ("none", "probable"))
        return f"REASON: It <b>follows</b>.\nCERTAINTY: {certainty}\nFINAL ANSWER: {stance}"
    if "Think of another" in prompt:
        return "TARGET: tea\nTEXT: Tea is what it is."
    return "REASON: It does not say.\nEVIDENCE: weak\nFINAL ANSWER: none"
