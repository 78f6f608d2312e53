"""Collect some subreddits from a Pushshift or Arctic Shift dump."""

import codecs
import json
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from stanceflow.errors import UserError
from stanceflow.job import log
from stanceflow.reddit.dump_file import blocks, cut_short
from stanceflow.reddit.records import Record
from stanceflow.reddit.threads import Threads, writing
from stanceflow.reddit.vault import Vault

_BATCH = 20_000
_LINES_NAMED = 20
_DECODER = msgspec.json.Decoder(Record, strict=False)  # Some years give numbers as strings.


def collect_dump(path: Path, subreddits: Sequence[str], vault: Vault, to: Path) -> None:
    scan, notes = Scan(path, subreddits), list[str]()
    records = iter(scan)
    with writing(to, [], notes) as writer:
        while batch := list(islice(records, _BATCH)):
            writer.write_table(vault.withdraw(Threads.of(batch)).table)
        if scan.malformed:
            numbers = ", ".join(map(str, scan.first_malformed))
            more = " and others" if scan.malformed > _LINES_NAMED else ""
            notes.append(
                f"Malformed lines in {path.name}: {scan.malformed} (line {numbers}{more})."
            )
            log.warning("%s", notes[0])


class Scan:
    """Yields the subreddits' records as rows of the thread format.

    Only lines that name one of the subreddits, or that lack the braces of a record, are parsed.
    """

    def __init__(self, path: Path, subreddits: Sequence[str]) -> None:
        self.path, self.subreddits = path, {name.casefold() for name in subreddits}
        # The search skips ahead to the pattern's first letter, so that is the key's rarest.
        self._naming = rf'breddit"\s*:\s*"(?i:{"|".join(map(re.escape, self.subreddits))})"'
        self.lines = self.malformed = 0
        self.first_malformed: list[int] = []

    def __iter__(self) -> Iterator[dict[str, Any]]:
        blank = 0
        for block in blocks(self.path):
            block = block if self.lines else block.removeprefix(codecs.BOM_UTF8)
            for number, line in self._candidates(block):
                if line.isspace():
                    blank += 1
                elif (record := _decode(line)) is None:
                    self._note_malformed(number, line)
                elif (record.subreddit or "").casefold() in self.subreddits:
                    yield record.row(maybe_escaped=True)
            if self.malformed >= 1000 and self.malformed > self.lines / 2:
                break
        if self.malformed >= (self.lines - blank) / 2:
            raise self._no_dump()

    def _candidates(self, block: bytes) -> Iterator[tuple[int, bytes]]:
        data = np.frombuffer(block if block.endswith(b"\n") else block + b"\n", np.uint8)
        ends = np.flatnonzero(data == ord("\n"))
        offsets = np.append(0, ends + 1)
        lines = pa.Array.from_buffers(
            pa.large_binary(), len(ends), [None, pa.py_buffer(offsets), pa.py_buffer(data)]
        )
        named = pc.match_substring_regex(lines, self._naming)
        last = ends - 1 - (data[ends - 1] == ord("\r"))
        braced = (data[offsets[:-1]] == ord("{")) & (data[last] == ord("}"))
        chosen = named.to_numpy(zero_copy_only=False) | ~braced
        chosen[-1] |= len(data) > len(block)
        first, self.lines = self.lines + 1, self.lines + len(ends)
        for n in np.flatnonzero(chosen).tolist():
            yield first + n, block[offsets[n] : offsets[n + 1]]

    def _note_malformed(self, number: int, line: bytes) -> None:
        if not line.endswith(b"\n"):
            raise cut_short(self.path) if line.startswith(b"{") else self._no_dump()
        self.malformed += 1
        if self.malformed <= _LINES_NAMED:
            self.first_malformed.append(number)

    def _no_dump(self) -> UserError:
        return UserError(
            f"{self.path} is empty or is not a Reddit dump. Give a .zst or plain UTF-8 file "
            "with one post or comment, as JSON, to a line."
        )


def _decode(line: bytes) -> Record | None:
    try:
        return _DECODER.decode(line)
    except (msgspec.MsgspecError, UnicodeDecodeError):
        pass
    try:  # Python's parser accepts half an emoji, in which a cut comment can end, and NaN.
        loose = json.loads(line, parse_constant=lambda _: None)
        mended = json.dumps(loose, ensure_ascii=False).encode(errors="replace")
        return _DECODER.decode(mended)
    except (ValueError, RecursionError):
        return None
