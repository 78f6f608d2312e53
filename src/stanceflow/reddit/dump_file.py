"""The lines of a dump, plain or zstd-compressed, in blocks."""

from collections.abc import Iterator
from pathlib import Path

import zstandard

from stanceflow.errors import UserError
from stanceflow.job import Progress

MAX_LINE_BYTES = 64 * 1024**2
_WINDOW = 2**31  # The dumps are compressed with `zstd --long=31`.
_BLOCK_BYTES = 2**19  # Small enough to stay in the processor's cache.
_PACKED_BYTES = 2**16


def blocks(path: Path) -> Iterator[bytes]:
    """Each block ends with a line break, except the last if the file does not."""
    pieces: list[bytes | memoryview] = []
    for piece in _unpacked(path) if path.suffix.casefold() == ".zst" else _read(path, _BLOCK_BYTES):
        if end := piece.rfind(b"\n") + 1:
            yield b"".join([*pieces, memoryview(piece)[:end]])
            pieces = [piece[end:]]
        elif piece:
            pieces.append(piece)
            if sum(map(len, pieces)) > MAX_LINE_BYTES:
                raise UserError(
                    f"{path} has a line over the limit of 64 MiB. A dump has one record to a line."
                )
    if last := b"".join(pieces):
        yield last


def _read(path: Path, size: int) -> Iterator[bytes]:
    meter = Progress(f"Reading {path.name}", path.stat().st_size, "B")
    with open(path, "rb") as file:
        while piece := file.read(size):
            yield piece
            meter.advance(len(piece))


def _unpacked(path: Path) -> Iterator[bytes]:
    """A stream reader would end silently on a cut file, so each frame is followed to its end."""
    context, frame = zstandard.ZstdDecompressor(max_window_size=_WINDOW), None
    try:
        for packed in _read(path, _PACKED_BYTES):
            while packed:
                frame = frame or context.decompressobj(write_size=2 * _BLOCK_BYTES)
                yield frame.decompress(packed)
                packed, frame = (frame.unused_data, None) if frame.eof else (b"", frame)
    except zstandard.ZstdError as error:
        raise UserError(f"{path} is damaged ({error}). Download it again.") from None
    if frame:
        raise cut_short(path)


def cut_short(path: Path) -> UserError:
    return UserError(f"{path} is cut short, so records are missing. Download it again.")
