"""`[recipes]`."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class RecipeSettings:
    folder: Path | None = None
