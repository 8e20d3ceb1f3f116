"""How each state looks. They differ in movement as well as colour, for eyes that confuse colours."""

import math
from dataclasses import dataclass

Colour = tuple[int, int, int]
DARK: Colour = (0, 0, 0)


@dataclass(frozen=True)
class Look:
    colour: Colour
    blink: str  # for a plain LED: a character is a tenth of a second, and # is lit
    motion: str = "steady"
    period_s: float = 1.0

    @property
    def moves(self) -> bool:
        return self.motion != "steady" or len(set(self.blink)) > 1

    def lit(self, t: float) -> bool:
        return self.blink[int(t * 10) % len(self.blink)] == "#"

    def pixels(self, t: float, count: int, brightness: float) -> list[Colour]:
        levels = [self._level(t, n / count, count) * brightness for n in range(count)]
        red, green, blue = self.colour
        return [(math.ceil(red * v), math.ceil(green * v), math.ceil(blue * v)) for v in levels]

    def _level(self, t: float, place: float, count: int) -> float:
        turn = t / self.period_s
        match self.motion:
            case "spin":
                return (1 - (turn - place) % 1) ** (3 if count > 1 else 1)
            case "breathe":
                return 0.15 + 0.85 * math.cos(math.pi * turn) ** 2
            case "blink":
                return float(self.lit(t))
        return 1.0


LOOKS = {
    "idle": Look(DARK, "."),
    "listening": Look((0, 60, 255), "#"),
    "thinking": Look((170, 0, 255), "#.", "spin", 0.8),
    "speaking": Look((0, 255, 60), "#########.", "breathe", 2.0),
    "waiting": Look((0, 220, 220), "#####.....", "breathe", 0.8),
    "ringing": Look((255, 255, 255), "##..", "blink"),
    "muted": Look((255, 0, 0), "#" + "." * 19),
    "fault": Look((255, 90, 0), "#.#.#..........", "blink"),
}
