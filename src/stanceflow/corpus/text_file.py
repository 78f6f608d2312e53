"""Read a user's own sheet of labelled texts."""

import re
from collections.abc import Container, Iterable, Mapping
from dataclasses import replace
from unicodedata import normalize

import numpy as np
import pandas as pd

from stanceflow.corpus.conversations import RELATIONS, STANCE_OF
from stanceflow.corpus.texts import TextCorpus
from stanceflow.corpus.trees import ROOT, climb
from stanceflow.errors import UserError, unknown
from stanceflow.files import StrPath
from stanceflow.job import log
from stanceflow.phrases import commonest_spellings, spelling
from stanceflow.sheets import Headings, Sheet, read_sheet

HEADINGS = {
    "text": [
        "tweet",
        "comment",
        "body",
        "sentence",
        "content",
        "message",
        "comment text",
        "full text",
    ],
    "id": ["comment id", "tweet id", "text id"],
    "parent_id": ["parent", "reply to", "in reply to", "in reply to status id"],
}
_REQUIRED = {"text": HEADINGS["text"], "stance": ["label"]}
_OPTIONAL = {
    "id": HEADINGS["id"],
    "target": ["topic"],
    "parent_id": HEADINGS["parent_id"],
    "split": ["part", "set"],
    "logic": ["logical relation"],
    "act": ["conversation act"],
}
_PARTS = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["validation", "valid", "val", "dev"], "validation"),
    **dict.fromkeys(["test", "testing"], "test"),
}
NO_PARENT = {"", "na", "n/a", "nan", "null", "none", "-", "0", "-1"}  # Unless it is a row's id.
_LIKE_PARENT = r"(parent|reply ?to)(?!.*(user|author)).*id$"
REMOVED = ["", "[deleted]", "[removed]"]


def read_rows(
    path: StrPath,
    required: Headings,
    optional: Headings,
    whole_rows: bool = False,
    named: Mapping[str, str | None] | None = None,
) -> tuple[Sheet, pd.DataFrame]:
    """A sheet of texts, and its known columns by row number.

    `named` gives a column's heading outright, or with None says that there is no such column.
    """
    named = named or {}
    column_of = {heading: name for name, heading in named.items() if heading}
    required, optional = (
        {n: h for n, h in own.items() if n not in named} for own in (required, optional)
    )
    sheet = read_sheet(path, required | dict.fromkeys(column_of, ()), optional, whole_rows)
    for heading in [] if "parent_id" in {*sheet.headings, *named} else sheet.ignored:
        if re.search(_LIKE_PARENT, heading):
            raise UserError(f"{path}: if '{heading}' links replies, rename it `parent_id`.")
    if sheet.ignored:
        log.info("%s: these columns are not read: %s", path, ", ".join(sheet.ignored))
    rows = pd.DataFrame(list(sheet.rows.values()), list(sheet.rows), list(sheet.headings))
    rows = rows.rename(columns=column_of)
    if len(rows) and (rows.text == "").all():
        heading = named.get("text") or sheet.headings["text"]
        raise UserError(f"{path}: the column '{heading}' is empty. Add the texts.")
    if "id" not in rows and "parent_id" in rows:
        raise UserError(f"{path} has `parent_id`, so it needs a column `id` too.")
    return sheet, rows


def parent_id(written: str, ids: Container[str]) -> str:
    """A column of numbers with blanks in it is often saved as 1.0, and Reddit prefixes t1_."""
    return written if written in ids else re.sub(r"^t[13]_|\.0$", "", written)


def read_texts(path: StrPath, target: str | None, post_as_target: bool) -> TextCorpus:
    _, rows = read_rows(path, _REQUIRED, _OPTIONAL)
    ids = rows.id if "id" in rows else pd.Series(rows.index.astype("str"), rows.index)
    rows = rows.reindex(columns=[*_REQUIRED, *_OPTIONAL], fill_value="").assign(id=ids)
    _refuse(path, rows.id == "", "it has no id.")
    rows["target"] = rows.target.map(commonest_spellings(rows.target, _plain)).astype("str")
    _refuse(path, rows.duplicated(["id", "target"]), "its id is repeated. Give each text its own.")
    rows["parent"] = list(_parents(path, rows))
    rows["label"] = _coded(path, rows.stance, "stance", STANCE_OF)
    rows["part"] = _coded(path, rows.split, "split", _PARTS)
    for name, kinds in RELATIONS.items():
        rows[name] = _coded(path, rows[name], name, {kind: kind for kind in kinds})
    if rows.part.notna().any():
        _refuse(path, rows.label.notna() & rows.part.isna(), "it has no split, as others do.")

    roots, _ = climb(rows.parent.to_numpy(np.int64))
    # A reply with no target of its own has its post's.
    rows["target"] = rows.target.mask(rows.target == "", rows.target.to_numpy()[roots])
    rows["target"] = rows.target.mask(rows.target == "", target or "")
    if not post_as_target:
        missing = rows.label.notna() & (rows.target == "")
        _refuse(path, missing, "it has no target. Add it, or give the dataset a `target`.")
    rows["id"] = rows.id.mask(rows.id.duplicated(keep=False), rows.id + "|" + rows.target)
    corpus = TextCorpus.linked(rows, str(path), post_as_target)
    if context := int(corpus.labels.label.isna().sum()):
        log.info("%s: %d texts have no stance, and serve only as context", path, context)
    return replace(corpus, texts=corpus.texts.assign(thread=_threads(corpus.texts, roots)))


def _threads(texts: pd.DataFrame, roots: np.ndarray) -> pd.Series:
    """Copies of a lone text, or of a post for several targets, are one thread in any split."""
    post = pd.Series(texts.text.str.casefold().to_numpy()[roots])
    lone = np.bincount(roots)[roots] == 1
    shared = texts.target.groupby(post).transform("nunique") > 1
    copies = (lone | shared) & ~post.isin(REMOVED)
    return texts.thread.groupby([post, copies]).transform("first").where(copies, texts.thread)


def _refuse(path: StrPath, faulty: pd.Series, why: str) -> None:
    if faulty.any():
        raise UserError(f"{path}, row {faulty.idxmax()}: {why}")


def _coded(path: StrPath, cells: pd.Series, what: str, valid: dict[str, str]) -> pd.Series:
    coded = cells.map({cell: valid.get(spelling(cell)) for cell in cells.unique()}).astype("str")
    for number, cell in cells[coded.isna() & (cells != "")][:1].items():
        raise UserError(f"{path}, row {number}: {unknown(what, cell, set(valid.values()))}")
    return coded


def _plain(target: str) -> str:
    return " ".join(normalize("NFKC", target).casefold().split())


def _parents(path: StrPath, rows: pd.DataFrame) -> Iterable[int]:
    """Where an id stands once for each target, a reply takes the parent with its own."""
    exact = {key: n for n, key in enumerate(zip(rows.id, rows.target, strict=True))}
    any_target = {id_: n for (id_, _), n in reversed(exact.items())}
    for number, written, target in zip(rows.index, rows.parent_id, rows.target, strict=True):
        if (id_ := parent_id(written, any_target)) in any_target:
            yield exact.get((id_, target), any_target[id_])
        elif id_.casefold() in NO_PARENT:
            yield ROOT
        else:
            raise UserError(
                f"{path}, row {number}: its parent '{written}' is no row's id. Add that text, "
                "with no stance if it has none, or clear the cell."
            )
