"""Take names, contact details and links to Reddit out of a text."""

import re
from collections import defaultdict
from collections.abc import Iterable

from stanceflow.job import progress
from stanceflow.reddit.threads import Threads
from stanceflow.reddit.vault import Vault

USER = "[user]"
# A name of letters alone that is used in this many threads without its owner is an ordinary word.
THREADS_FOR_A_WORD = 5

_NAME = r"(?:[A-Za-z0-9-]|\\{0,3}_)"  # Reddit's editor escapes underscores.
_TOKEN = re.compile(f"{_NAME}+")
_WORDLIKE = re.compile(r"[a-z-]+|\d+")
_MENTION = re.compile(
    rf"(?i)(?:/?(?<![a-z0-9])(?:u|/user)\\?/|(?<![a-z0-9])@(?=[a-z_]))({_NAME}{{3,}})"
)
_REDDIT_LINK = re.compile(
    r"(?i)(?:https?://)?(?<![\w.-])(?:[\w-]{1,20}\.)?"
    r"(?:reddit\.com|redd\.it|re(?:ve|move)ddit\.com|unddit\.com|ceddit\.com)/[^\s)\]>]+"
    r"|(?<!\w)/?r/\w+/(?:comments|s)/[^\s)\]>]+|\bt[13]_[a-z0-9]{2,10}\b"
)
_AT, _DOT = r"(?:\\?@| ?[\[({] ?at ?[\])}] ?)", r"(?:\.| ?[\[({] ?dot ?[\])}] ?| dot )"
_EMAIL = re.compile(
    rf"(?i)(?<![\w.+\\%-])[\w.+\\%'-]{{1,64}}"
    rf"(?:{_AT}(?:[\w-]{{1,63}}{_DOT}){{1,5}}[a-z]{{2,24}}"
    r"| at [\w-]{1,63} dot (?:com|org|net|edu)| (?:@|at) (?:g|hot|proton)mail\.com)\b"
)
_PHONE = re.compile(
    r"(?<![\w/=$€£#%])(?<!\d[.,])(?<!\w-)(?:"
    r"(?:\+|00)[1-9](?:[ .-]?\(?\d\)?){7,14}"  # International.
    r"|(?:1[ .-]?)?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}|1?[2-9](?!0{3})\d{9}(?<!0000)"  # US.
    r"|\(?0[1-9]\d{0,3}\)?(?:[ .-]?\d){7,8}"  # National, with a leading zero.
    r")(?![\w%])(?![.,-]\d)"
)
_LOCAL_PHONE = re.compile(r"(?i)\b((?:call|text|phone|tel|cell)\b[a-z :.]{1,15})\d{3}[ .-]\d{4}\b")


class Scrubber:
    """`names` are also replaced where they stand alone, without a u/ before them."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = {_plain(name) for name in names}

    @classmethod
    def of(cls, threads: Threads, vault: Vault) -> "Scrubber":
        """Knows everyone who wrote, was mentioned or was removed, but for ordinary words."""
        rows, used_in = threads.rows, defaultdict[str, set[str]](set)
        names = {_plain(name) for name in rows.author.dropna().unique()}
        texts = rows.title + " " + rows.text + " " + rows.flair.fillna("")
        for text in texts[texts.str.contains(r"[uU]\\?/|/user/")]:
            names.update(_plain(m[1]) for m in _MENTION.finditer(text) if "@" not in m[0])
        own = set(zip(rows.author.str.casefold(), rows.post, strict=True))
        checked: set[str] = set()
        for post, text in progress(zip(rows.post, texts, strict=True), "Finding names", len(rows)):
            words = set(map(_plain, _TOKEN.findall(_MENTION.sub(" ", text))))
            if vault.removed:
                names.update(
                    w for w in words - checked if vault.pseudonym("user", w) in vault.removed
                )
                checked |= words
            for name in words & names:
                if (name, post) not in own:
                    used_in[name].add(post)
        ordinary = {
            n for n in names if _WORDLIKE.fullmatch(n) and len(used_in[n]) >= THREADS_FOR_A_WORD
        }
        return cls(names - ordinary)

    def __call__(self, text: str) -> str:
        text = _EMAIL.sub("[email]", _REDDIT_LINK.sub("[reddit link]", text))
        text = _TOKEN.sub(self._token, _MENTION.sub(USER, text))
        return _LOCAL_PHONE.sub(r"\1[phone]", _PHONE.sub("[phone]", text))

    def _token(self, match: re.Match[str]) -> str:
        """A name may also be in _italics_, or be joined to other words by hyphens."""
        token = match[0]
        if token.isalnum():
            return USER if token.casefold() in self._names else token
        parts = re.split(r"(-+|^[\\_]+|[\\_]+$)", token)
        for start in range(len(parts)):
            for end in range(min(len(parts), start + 21), start, -1):
                if _plain("".join(parts[start:end])) in self._names:
                    rest = _TOKEN.sub(self._token, "".join(parts[end:]))
                    return "".join(parts[:start]) + USER + rest
        return token


def _plain(name: str) -> str:
    return name.replace("\\", "").casefold()
