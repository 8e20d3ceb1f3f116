"""`[web]` and `[satellite]`: the only settings that open a port. Each is off until it has `listen`."""

import re
from dataclasses import dataclass
from pathlib import Path

from heedful.config.tables import Invalid
from heedful.network import Address


def _address(listen: str, port: int) -> Address:
    try:
        address = Address.parse(f"tcp://{listen.strip()}", ("tcp",))
        if not address.path:
            return address
    except ValueError:
        pass
    raise Invalid("listen", f'needs an address and a port, such as "0.0.0.0:{port}" for every network')


@dataclass(frozen=True)
class WebSettings:
    listen: str = ""
    names: tuple[str, ...] = ()  # host names that it answers to, besides the machine's own
    certificate_file: Path | None = None
    key_file: Path | None = None

    def __post_init__(self) -> None:
        if self.listen or self.names or self.certificate_file:
            self.address()
        if self.key_file and not self.certificate_file:
            raise Invalid("certificate_file", "missing; a key needs its certificate")
        if not all(re.fullmatch(r"[A-Za-z0-9_.-]{1,253}", name) for name in self.names):
            raise Invalid("names", 'takes host names with no scheme or port, such as "kitchen.home.arpa"')

    def address(self) -> Address:
        return _address(self.listen, 8480)


@dataclass(frozen=True)
class SatelliteSettings:
    listen: str = ""
    name: str = ""
    key_file: Path | None = None  # without one, a key is made and kept in the data folder
    advertise: bool = True
    trust_agent: bool = False  # free talk goes to Home Assistant's conversation agent unconfirmed

    def __post_init__(self) -> None:
        if self.listen or self.name or self.key_file:
            self.address()

    def address(self) -> Address:
        return _address(self.listen, 6053)
