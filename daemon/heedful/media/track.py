"""One thing that can be played."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Literal

from heedful.audio.samples import Samples
from heedful.errors import HeedfulError

Kind = Literal["song", "station", "podcast", "noise", "pipe", "address"]

Sound = Generator[tuple[Samples, int], None, None]
"""Stretches of sound, each as rows of left and right, with its rate."""


class Unplayable(HeedfulError):
    """The message is for the log. It never quotes an address, which may hold a subscriber's token."""


class Unreachable(Unplayable):
    """Another try may succeed."""


class CutShort(Unreachable):
    """The server closed the connection in good order, but before the length that it had given."""


@dataclass(frozen=True)
class Episode:
    id: str
    title: str
    address: str


@dataclass(frozen=True, slots=True)
class Track:
    kind: Kind
    address: str  # a song's file, a noise's name, or a URL: a podcast's is that of its feed
    title: str
    artist: str = ""
    album: str = ""  # or the name of the station or podcast
    genre: str = ""
    length_s: float = 0.0  # 0 if it is endless or unknown
    episode: Episode | int = 0  # of a podcast; until the feed is read, a count back from the latest
    cast: bool = False  # another player has sent it here
    year: int = 0

    @property
    def is_relayed(self) -> bool:
        """It may be a whole queue as one stream, as Music Assistant's are: opened again, it starts over."""
        return self.cast and not self.seekable

    @property
    def seekable(self) -> bool:
        return self.kind in ("song", "podcast") or (self.kind == "address" and self.length_s > 0)


def one_line(text: str | None) -> str:
    """A tag or a title, made fit to be shown and said."""
    printable = "".join(each if each.isprintable() else " " for each in (text or "")[:200])
    return " ".join(printable.split())
