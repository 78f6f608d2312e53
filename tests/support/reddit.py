"""Reddit's API on loopback."""

from contextlib import contextmanager
from urllib.parse import parse_qsl

from support.server import serve

TOKEN = {"access_token": "token", "token_type": "bearer", "expires_in": 3600, "scope": "*"}
CREDENTIALS = {
    "REDDIT_CLIENT_ID": "app",
    "REDDIT_CLIENT_SECRET": "hush-hush",
    "REDDIT_USER_AGENT": "stanceflow tests",
    "PRAW_ALLOW_ENDPOINT_OVERRIDE": "1",
}


def listing(things, after=None):
    return {"kind": "Listing", "data": {"children": list(things), "after": after}}


def things(kind, records):
    return [{"kind": kind, "data": record} for record in records]


class Reddit:
    """Serves `listings` in pages, and `answers` by path and the `children` asked for.

    `interfere(request)` may give a response of its own.
    """

    def __init__(self):
        self.listings, self.answers, self.asked = {}, {}, []
        self.interfere = lambda request: None

    def add_thread(self, post, comments=()):
        pair = [listing(things("t3", [post])), listing(things("t1", comments))]
        self.answers[f"comments/{post['id']}", None] = pair
        self.listings.setdefault(f"r/{post['subreddit'].lower()}/new", []).append(post)

    def __call__(self, request):
        path = request.path.strip("/")
        self.asked.append(path)
        if response := self.interfere(request):
            return response
        if path == "api/v1/access_token":
            return 200, TOKEN, {}
        if (name := "?".join(filter(None, [path, request.query.get("q")]))) in self.listings:
            start = int(request.query.get("after", 0))
            end = start + int(request.query["limit"])
            more = str(end) if end < len(self.listings[name]) else None
            return 200, listing(things("t3", self.listings[name][start:end]), more), {}
        children = dict(parse_qsl(request.body.decode())).get("children")
        found = self.answers.get((path, children))
        return (200, found, {}) if found else (404, {}, {})


@contextmanager
def reddit_in(folder):
    """A praw.ini in `folder` points PRAW at the server."""
    reddit = Reddit()
    with serve(reddit) as url:
        (folder / "praw.ini").write_text(f"[DEFAULT]\noauth_url={url}\nreddit_url={url}\n")
        yield reddit
