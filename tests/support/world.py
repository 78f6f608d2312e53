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


def material(prompt):
    """What follows the instruction and its examples."""
    return re.split(r"\n(?:Text: |Supporters of )", prompt)[-1]


def quotations(prompt):
    return [json.loads(found) for found in re.findall(r'"(?:[^"\\]|\\.)*"', material(prompt))]


def is_about_mentions(prompt):
    return prompt.startswith("Name the few")


def is_about_edges(prompt):
    return prompt.startswith("Someone supports")


def _link(source, target):
    stance, certainty = LINKS.get((source, target), (None, None))
    often = "always" if certainty == "definite" else "usually"
    return {"favor": f"{often} support", "against": f"{often} oppose", None: "unrelated"}[stance]


def _reasoned(shown):
    """Follow the prompt's own words: each "opposes" in the facts and the path changes the side."""
    if "Path:" not in shown:
        return "none"
    return "against" if shown.count("opposes") % 2 else "favor"


def reply(prompt):
    if is_about_mentions(prompt):
        _, verb, thing = quotations(prompt)[0].split(maxsplit=2)
        return json.dumps({VERBS[verb]: [thing]})
    if is_about_edges(prompt):
        source, *targets = quotations(prompt)
        return json.dumps({target: _link(source, target) for target in targets})
    if "Think of another" in prompt:
        return "TARGET: tea\nTEXT: Tea is what it is."
    if '"logic"' in prompt:
        answer = _reasoned(material(prompt))
        return json.dumps({"logic": "It <b>follows</b>.", "reading": "none", "answer": answer})
    if '"evidence"' in prompt:
        return '{"answer": "none", "evidence": "weak"}'
    return "REASON: It does not say.\nFINAL ANSWER: none"
