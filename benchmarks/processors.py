"""How far the general model's answers depend on the processor, on COVID-19's test tweets.

Each line is a process of its own. On a processor with AVX-512, the one for AVX2 keeps oneDNN, MKL
and torch to those instructions. A GPU reads in bfloat16.
"""

import os
from multiprocessing import get_context
from statistics import fmean
from unittest.mock import patch

import numpy as np
import pandas as pd
from common import PLAN
from held_out import HeldOut

from stanceflow.scoring.metrics import confusion, macro_f1
from stanceflow.sheets.classes import STANCES

AVX2 = {"ONEDNN_MAX_CPU_ISA": "AVX2", "MKL_ENABLE_INSTRUCTIONS": "AVX2"}
WAYS = {
    "int8": {"STANCEFLOW_PRECISION": "int8"},
    "int8 with AVX2": {"STANCEFLOW_PRECISION": "int8", "ATEN_CPU_CAPABILITY": "avx2"} | AVX2,
    "bfloat16": {"STANCEFLOW_PRECISION": "bfloat16"},
}


def labelled(held_out: HeldOut) -> pd.DataFrame:
    rows = held_out.rows[held_out.rows.part == "test"]
    given = held_out.read(rows)[1].argmax(axis=1)
    return rows[["target"]].assign(truth=rows.label.map(STANCES.index), given=given)


def main() -> None:
    ids = [id_ for id_ in PLAN.text_datasets.released if id_.startswith("covid19.")]
    held_out, first = HeldOut.of(ids[0]).without_cache(), None
    for name, variables in WAYS.items():
        with patch.dict(os.environ, variables), get_context("spawn").Pool(1) as pool:
            rows = pool.apply(labelled, (held_out,))
        first = rows.given if first is None else first
        score = fmean(
            macro_f1(confusion(own.truth.to_numpy(), own.given.to_numpy(), len(STANCES)))
            for _, own in rows.groupby("target")
        )
        same = np.mean(rows.given == first)
        print(f"{name}: macro-F1 {score:.2f}; the first line's label for {same:.1%}", flush=True)


if __name__ == "__main__":
    main()
