"""A feed's episodes."""

import io
from pathlib import Path

from heedful.config.media import is_web_address
from heedful.media.track import Episode, Unplayable, one_line
from heedful.media.web import fetch

MAX_FEED_BYTES = 1_000_000  # feeds put the latest episodes first, so the rest of a longer one is left unread


def episodes(feed: str, ca_file: Path | None) -> list[Episode]:
    """The latest first."""
    import feedparser

    # As a file, since it would take bytes for the name of one.
    data = io.BytesIO(fetch(feed, ca_file, MAX_FEED_BYTES))
    entries = feedparser.parse(data, sanitize_html=False, resolve_relative_uris=False).entries
    found = []
    for entry in sorted(entries, key=lambda entry: tuple(entry.get("published_parsed") or ()), reverse=True):
        files = (each for each in entry.get("enclosures", ()) if not each.get("type", "").startswith("image"))
        if address := next(filter(is_web_address, (each.get("href", "") for each in files)), None):
            found.append(Episode((entry.get("id") or address)[:500], one_line(entry.get("title")), address))
    if not found:
        raise Unplayable("the feed has no episode with a web address")
    return found
