"""`[media]`: music, radio, podcasts and the pipe."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from heedful.config.tables import Between, Invalid


def is_web_address(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


@dataclass(frozen=True)
class MediaSettings:
    folders: tuple[Path, ...] = ()
    stations: Mapping[str, str] = field(default_factory=dict)  # addresses by name
    podcasts: Mapping[str, str] = field(default_factory=dict)
    news: str = ""  # a podcast's or station's name
    alarm_station: str = ""
    radio_browser: bool = False
    radio_browser_url: str = "https://all.api.radio-browser.info"
    ca_file: Path | None = None
    pipe: Path | None = None
    pipe_rate: Annotated[int, Between(8_000, 192_000)] = 48_000
    bare_commands: bool = True
    ducked_db: Annotated[float, Between(0, 60)] = 20.0
    stereo: bool = True

    def __post_init__(self) -> None:
        addresses = {
            "radio_browser_url": self.radio_browser_url,
            **{f"stations.{name}": address for name, address in self.stations.items()},
            **{f"podcasts.{name}": address for name, address in self.podcasts.items()},
        }
        for key, address in addresses.items():
            if not is_web_address(address.strip()):
                raise Invalid(key, "must start with http:// or https://")
        for key, tables, names in (
            ("news", "[media.podcasts] or [media.stations]", [*self.podcasts, *self.stations]),
            ("alarm_station", "[media.stations]", [*self.stations]),
        ):
            if written := getattr(self, key):
                name = next((name for name in names if name.casefold() == written.strip().casefold()), None)
                if name is None:
                    raise Invalid(key, f"{written!r} is not a name under {tables}")
                object.__setattr__(self, key, name)
