"""What every rule's script runs inside: its log, its progress lines and its error message."""

import logging
import os
import resource
import sys
import time
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from tqdm import tqdm

from stanceflow.errors import UserError

T = TypeVar("T")
PROGRESS_SECONDS = 15

# INFO and above reach the console and the job's log; DEBUG reaches only the log.
log = logging.getLogger("stanceflow")


@contextmanager
def job() -> Iterator[Any]:
    """Yield the running rule: its input, output, params and wildcards.

    All output goes to the rule's log, and only Stanceflow's own messages to the console.
    """
    snakemake = sys.modules["__main__"].snakemake
    os.environ["RAYON_NUM_THREADS"] = str(snakemake.threads)  # Snakemake limits the other pools.
    name = " ".join([snakemake.rule, *map(str, snakemake.wildcards)])
    console = logging.StreamHandler(os.fdopen(os.dup(2), "w"))
    console.setLevel(logging.INFO)
    console.setFormatter(logging.Formatter(f"[{name.replace('%', '%%')}] %(message)s"))
    with open(snakemake.log[0], "w") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    log.handlers = [console, logging.StreamHandler(sys.stderr)]
    log.setLevel(logging.DEBUG)
    log.propagate = False
    try:
        yield snakemake
    except UserError as error:
        log.error("Error: %s", error)
        sys.exit(1)
    except Exception as error:
        traceback.print_exc()
        log.error("%s: %s\nThe traceback is in %s", type(error).__name__, error, snakemake.log[0])
        sys.exit(1)
    finally:
        log.debug("Used %.0f CPU seconds and %.0f MB", time.process_time(), peak_mb())


def peak_mb() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


class Progress:
    """A progress bar as occasional whole lines, which stay readable when jobs run side by side."""

    def __init__(self, what: str, total: int | None, unit: str = "it") -> None:
        self.what, self.total, self.unit, self.done = what, total, unit, 0
        self.started = self.shown = time.monotonic()

    def advance(self, amount: int = 1) -> None:
        self.done += amount
        now = time.monotonic()
        if now - self.shown >= PROGRESS_SECONDS:
            self.shown = now
            line = tqdm.format_meter(
                self.done, self.total, now - self.started, ncols=0, prefix=self.what, unit=self.unit
            )
            log.info("%s", line)


def progress(items: Iterable[T], what: str, total: int | None, unit: str = "it") -> Iterator[T]:
    meter = Progress(what, total, unit)
    for item in items:
        yield item
        meter.advance()
