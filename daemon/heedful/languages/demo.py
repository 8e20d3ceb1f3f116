"""What the user says in `heedful demo`: a language's `demo.toml`."""

from dataclasses import dataclass
from pathlib import Path

from heedful.config.tables import read_toml
from heedful.errors import HeedfulError

_PACKS = Path(__file__).parent


@dataclass(frozen=True)
class DemoLine:
    text: str
    over: str = ""  # said when the reply reaches these words; else after the reply to the last line
    delay_s: float = 0.7


@dataclass(frozen=True)
class Story:
    line: tuple[DemoLine, ...]
    opening: str = ""  # the speaker begins with this
    order_desk: bool = False  # it needs that example skill


def story_in(language: str) -> Story:
    stories = {path.parent.name: path for path in sorted(_PACKS.glob("*/demo.toml"))}
    if language not in stories:
        raise HeedfulError(f"there is no demo in {language!r}; choose from {', '.join(stories)}")
    return read_toml(stories[language], Story)
