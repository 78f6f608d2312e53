"""Read a list of users, posts and comments to remove."""

import re
from pathlib import Path

from stanceflow.errors import UserError
from stanceflow.reddit.vault import Vault
from stanceflow.sheets import read_text

_PSEUDONYM = re.compile(r"(user|post|comment)_[0-9a-f]{20}")
_COMMENT = re.compile(r"(?:.*/comments/\w+/[^/]*/|t1_)([a-z0-9]+)")
_POST = re.compile(r"(?:.*/comments/|.*redd\.it/|t3_)([a-z0-9]+)(?:/[^/]*)?")
_USER = re.compile(r"(?:(?:.*/)?u(?:ser)?/|@)([\w-]+)(?:/\w+)?")


def read_requests(path: Path, vault: Vault) -> dict[int, set[str]]:
    """The pseudonyms that each line can mean. Messages never quote a line: they reach the log."""
    requests: dict[int, set[str]] = {}
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        line = re.sub(r"[?#].*|\\", "", line).strip(' \t",;').rstrip("/").casefold()
        if _PSEUDONYM.fullmatch(line):
            requests[number] = {line}
        elif found := _COMMENT.fullmatch(line):
            requests[number] = {vault.pseudonym("comment", found[1])}
        elif found := _POST.fullmatch(line):
            requests[number] = {vault.pseudonym("post", found[1])}
        elif found := _USER.fullmatch(line):
            requests[number] = {vault.pseudonym("user", found[1])}
        elif re.fullmatch(r"[\w-]+", line):
            requests[number] = {vault.pseudonym("user", line), vault.pseudonym("post", line)}
        elif line:
            raise UserError(
                f"{path}, line {number} is not a user's name, a pseudonym, or the id or full "
                "address of a post or comment. Write one of these to a line. Nothing was removed."
            )
    return requests
