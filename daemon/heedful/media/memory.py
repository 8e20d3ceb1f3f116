"""What the player keeps across restarts, in a file of its own: losing it loses nothing but conveniences."""

import json
import logging
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from heedful.config.tables import Between, from_table, read_text
from heedful.errors import ConfigError
from heedful.store.files import create_private

log = logging.getLogger(__name__)

Repeat = Literal["off", "one", "all"]


@dataclass(frozen=True)
class Place:
    feed: str  # a digest, since the address may hold a subscriber's token
    episode: str
    position_s: Annotated[float, Between(0, 1e6)]


@dataclass(frozen=True)
class Kept:
    volume: Annotated[int, Between(0, 100)] = 50
    station: str = ""  # the last that was played
    podcast: str = ""
    alarm_station: str = ""  # chosen by voice
    alarm_rings: bool = False  # by voice, whatever the settings say
    places: tuple[Place, ...] = field(default=())  # the latest last


def load(path: Path) -> Kept:
    if not path.exists():
        return Kept()
    try:
        return from_table(json.loads(read_text(path)), Kept, path)
    except (ConfigError, ValueError) as error:
        log.warning("%s is damaged, so the music's volume and places start afresh: %s", path, error)
        return Kept()


def save(path: Path, kept: Kept) -> None:
    replace_file(path, [json.dumps(asdict(kept))])


def replace_file(path: Path, lines: list[str]) -> None:
    draft = path.with_suffix(".new")
    try:
        create_private(draft)
        with draft.open("w") as file:
            file.writelines(f"{line}\n" for line in lines)
        draft.replace(path)
    except OSError as error:
        log.warning("cannot save %s (%s)", path, error.strerror)
