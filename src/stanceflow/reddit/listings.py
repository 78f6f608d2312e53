"""Choose a subreddit's posts from its listings, or by searching it for keywords."""

from collections.abc import Iterator
from typing import Any

from stanceflow.errors import UserError
from stanceflow.reddit.session import Closed, Session
from stanceflow.reddit.settings import Api, Scope

# Reddit ends a listing near 1,000 items and a search near 250, less those that were removed. One
# that ends after more items than these has probably met its cap, not the subreddit's first post.
_NEAR_CAP = {"listing": 700, "search": 175}


def choose_posts(
    session: Session, subreddit: str, scope: Scope, api: Api
) -> tuple[list[str], list[str]]:
    """Up to `api.posts` ids, taken from each source in turn; and notices of caps that were met."""
    (first, end), chosen, notices = scope.span, dict[str, None](), list[str]()
    for kind, name, order, path, params in _sources(subreddit, api):
        seen = 0
        try:
            for post in session.listing(path, **params):
                seen += 1
                if first <= post["created_utc"] < end:
                    chosen[post["id"]] = None
                if len(chosen) == api.posts:
                    return list(chosen), notices
                if order == "new" and post["created_utc"] < first:
                    break
            else:
                if seen >= _NEAR_CAP[kind]:
                    notices.append(
                        f"r/{subreddit}: Reddit's cap cut the {name} short after {seen} posts. "
                        "To reach the others, add `listings` or `keywords`, or use `dumps`."
                    )
        except Closed as closed:
            raise UserError(
                f"r/{subreddit} is {closed}. Check its name, or leave it out of `subreddits`. "
                "What was collected is kept."
            ) from None
    return list(chosen), [*notices, f"r/{subreddit} gave {len(chosen)} of {api.posts} posts."]


def _sources(subreddit: str, api: Api) -> Iterator[tuple[str, str, str, str, dict[str, Any]]]:
    for order in api.listings:
        for keyword in api.keywords:
            params = {"q": keyword, "restrict_sr": "on", "sort": order, "t": "all"}
            yield "search", f"search for '{keyword}'", order, f"r/{subreddit}/search/", params
        if not api.keywords:
            yield "listing", f"'{order}' listing", order, f"r/{subreddit}/{order}", {"t": "all"}
