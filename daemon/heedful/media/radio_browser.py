"""Finds a station in Radio Browser's public directory. What is then played is not reported to it."""

import json
import random
import re
from urllib.parse import urlencode, urlsplit

from heedful.config.media import MediaSettings, is_web_address
from heedful.media.track import Track, Unplayable, Unreachable, one_line
from heedful.media.web import fetch

_MAX_BYTES = 500_000
_SERVERS_TRIED = 2


def find_station(name: str, settings: MediaSettings) -> Track:
    """The most popular one with this name, or else with this tag."""
    root = urlsplit(settings.radio_browser_url.strip())
    listed = {str(server.get("name")) for server in _ask(root.geturl(), "servers", settings)}
    hosts = [host for host in listed if re.fullmatch(r"[\w.:-]+", host)] or [root.netloc]
    failure = Unplayable("Radio Browser has no such station")
    for host in random.sample(hosts, min(len(hosts), _SERVERS_TRIED)):
        try:
            for field in ("name", "tag"):
                query = {
                    field: name,
                    "order": "clickcount",
                    "reverse": "true",
                    "hidebroken": "true",
                    "limit": 5,
                }
                for row in _ask(f"{root.scheme}://{host}", f"stations/search?{urlencode(query)}", settings):
                    if is_web_address(address := str(row.get("url_resolved"))):
                        return Track("station", address, "", album=one_line(str(row.get("name") or name)))
            break
        except Unreachable as error:
            failure = error
    raise failure


def _ask(server: str, path: str, settings: MediaSettings) -> list[dict[str, object]]:
    try:
        rows = json.loads(fetch(f"{server.rstrip('/')}/json/{path}", settings.ca_file, _MAX_BYTES))
    except (ValueError, RecursionError):
        raise Unreachable("Radio Browser's answer is not JSON") from None
    return [row for row in rows if isinstance(row, dict)] if isinstance(rows, list) else []
