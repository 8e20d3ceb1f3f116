"""One line of the speed benchmark's report."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str

    def __str__(self) -> str:
        return f"{self.name:<66} {round(self.value, 0 if self.value >= 100 else 2):>6g} {self.unit}"

    def as_json(self) -> dict[str, object]:
        value = round(self.value, 2) if math.isfinite(self.value) else None
        return {"name": self.name, "value": value, "unit": self.unit}
