"""What the store raises when the disk or the file lets it down."""

from pathlib import Path

from heedful.errors import HeedfulError

DAMAGED = "my database is damaged"


class StoreError(HeedfulError):
    """`cause` is fit to be spoken."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path}: {cause}")
        self.cause = cause
        self.is_damage = cause == DAMAGED
