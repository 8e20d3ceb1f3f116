"""`.m3u` and `.pls` files."""

import re

MAX_BYTES = 2_000_000
SUFFIXES = (".m3u", ".m3u8", ".pls")
_PLS_ENTRY = re.compile(r"file\d+\s*=\s*(.+)", re.IGNORECASE)
_OPENINGS = ("#", "[playlist]", "http://", "https://")


def _text(data: bytes) -> str:
    return data.decode("utf-8-sig", "surrogateescape").lstrip()


def looks_like_one(opening: bytes) -> bool:
    return _text(opening).lower().startswith(_OPENINGS)


def is_hls(data: bytes) -> bool:
    return b"#EXT-X-" in data


def entries(data: bytes) -> list[str]:
    text = _text(data)
    lines = [line.strip() for line in text.splitlines()]
    if text.lower().startswith("[playlist]"):
        return [found[1] for line in lines if (found := _PLS_ENTRY.match(line))]
    return [line for line in lines if line and not line.startswith("#")]
