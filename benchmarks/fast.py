"""`model: fast` beside the default, on one large sheet: its speed, and its loss in macro-F1.

The sheet has P-Stance's tweets towards their three targets, and is filled up with other corpora's
texts towards the same three. No text has a reply link. The general model never saw P-Stance.
Times are CPU seconds of `stanceflow.label` on one thread, with an empty cache. The general
model is loaded beforehand, and the student's backbone is not.
"""

from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import torch
from common import PLAN, options, snakemake, timed

import stanceflow
from stanceflow.datasets.general_recipe import HEAD_FILE, WITHOUT
from stanceflow.datasets.texts import TextCorpus
from stanceflow.locations import RESOURCES
from stanceflow.scoring.intervals import interval
from stanceflow.scoring.outcomes import Outcomes

HEAD = RESOURCES / "general" / WITHOUT.format(group="mtcsd")
CORPORA = ["pstance", "mtcsd", "covid19", "sem16", "argmin"]  # The sheet fills in this order.
TARGETS = {"Trump": "Donald Trump", "Biden": "Joe Biden", "Sanders": "Bernie Sanders"}
WARM_UP = ["This is to load the backbone.", "Bu cümle diğer modeli bizim için yükler."]


def sheet_of(size: int) -> pd.DataFrame:
    """Texts on other subjects get the three targets in turn. P-Stance's test part is `scored`."""
    known, patterns = PLAN.text_datasets.corpora, (PLAN.paths.texts, PLAN.paths.text_labels)
    corpora = [corpus for name in CORPORA for corpus in known if corpus.split(".")[0] == name]
    files = {corpus: [path.format(dataset=corpus) for path in patterns] for corpus in corpora}
    snakemake(*(file for own in files.values() for file in own))
    read = {corpus: TextCorpus.read(*own) for corpus, own in files.items()}
    rows = pd.concat(
        pd.concat([own.texts, own.labels], axis=1).assign(corpus=corpus)
        for corpus, own in read.items()
    )
    rows = rows.drop_duplicates("text")[:size].sample(frac=1, random_state=0, ignore_index=True)
    in_turn = pd.Series(np.resize(list(TARGETS.values()), len(rows)))
    targets = rows.target.str.split().str[-1].map(TARGETS).fillna(in_turn)
    scored = rows.corpus.str.startswith("pstance.") & (rows.part == "test")
    return rows.assign(target=targets, scored=scored)


def labelled(rows: pd.DataFrame, model: str) -> tuple[stanceflow.LabelledSheet, float]:
    with TemporaryDirectory() as folder:
        config = {"files": {HEAD_FILE: str(HEAD)}, "results": folder, "cache": folder}
        given = rows[["text", "target"]]
        return timed(lambda: stanceflow.label(given, config=config, cores=1, model=model))


def compare_scores(truth: pd.Series, default: pd.DataFrame, fast: pd.DataFrame) -> None:
    """P-Stance has only two stances, so each model's answer is the likelier of those."""
    theirs, ours = (
        [Outcomes.of((truth == "favor").astype(int), [favors.astype(int)], truth.index, 2)]
        for favors in (each.p_favor > each.p_against for each in (default, fast))
    )
    scores = [interval(own, "macro_f1").value for own in (theirs, ours)]
    same = np.mean(default.predicted_stance == fast.predicted_stance)
    loss = interval(theirs, "macro_f1", less=ours)
    print(
        f"Macro-F1 on {len(truth):,} test tweets: default {scores[0]:.1f}, fast {scores[1]:.1f}. "
        f"The loss is {loss.value:.1f} ({loss.low:.1f} to {loss.high:.1f}).\n"
        f"They give the same label to {same:.1%}, "
        f"and the teacher read {np.isclose(default.p_favor, fast.p_favor, atol=1e-4).mean():.1%}."
    )


def main(texts: int, scored: int, paced: int) -> None:
    sheet = sheet_of(texts)
    few = pd.DataFrame({"text": WARM_UP, "target": TARGETS["Trump"]})
    labelled(few, "general")
    start = labelled(few, "general")[1]  # What any call costs. It is taken off the default's time.

    # The default's rate is that of rows that are evenly spread over the sheet's lengths.
    step = len(sheet) // paced
    spread = sheet.loc[sheet.text.str.len().sort_values().index[step // 2 :: step]]
    before = labelled(spread[::2], "general")[1]
    fast, seconds = labelled(sheet, "fast")
    print(*fast.source.notes, f"`fast`: {len(sheet):,} texts in {seconds:.0f} s", sep="\n")
    after = labelled(spread[1::2], "general")[1]
    default, rate = len(spread) / (before + after - 2 * start), len(sheet) / seconds
    print(f"Texts a second: default {default:.1f}, fast {rate:.1f}, or {rate / default:.2f} times")

    sample = sheet[sheet.scored][:scored]
    compare_scores(sample.label, labelled(sample, "general")[0].frame, fast.frame.loc[sample.index])


if __name__ == "__main__":
    torch.set_num_threads(1)
    main(**vars(options(__doc__, texts=50_000, scored=1000, paced=400)))
