"""`[[calendars]]`."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from heedful.config.tables import Between, Invalid
from heedful.network import Address


@dataclass(frozen=True)
class Calendar:
    name: str = ""
    file: Path | None = None  # or a folder of them
    url: str = field(default="", repr=False)  # a private address is as good as a password
    caldav: str = ""
    username: str = ""
    password_file: Path | None = None
    ca_file: Path | None = None
    timeout_s: Annotated[float, Between(0.1, 12)] = 4.0

    def __post_init__(self) -> None:
        if sum(map(bool, (self.file, self.url, self.caldav))) != 1:
            raise Invalid("file", "give one of file, url (of an .ics file) and caldav")
        if self.password_file and not self.username:
            raise Invalid("username", "missing; a password needs one")
        if not self.file:
            try:
                Address.parse(re.sub(r"^(\w+://[^/?#]*).*", r"\1", self.address), ("https", "http"))
            except ValueError as problem:
                raise Invalid("url" if self.url else "caldav", str(problem)) from None

    @property
    def address(self) -> str:
        return re.sub("(?i)^webcals?:", "https:", (self.url or self.caldav).strip())
