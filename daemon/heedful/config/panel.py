"""`[panel]`: the button and the LEDs. What is left out comes from the board's profile."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from heedful.config.tables import Between, Invalid

Pin = Annotated[int, Between(0, 511)]


@dataclass(frozen=True)
class PanelSettings:
    button: bool = True
    button_pin: Pin | None = None
    long_press_s: Annotated[float, Between(0.5, 10)] = 1.5
    leds: Literal["auto", "none", "apa102"] = "auto"
    led_count: Annotated[int, Between(1, 144)] | None = None
    led_pin: Pin | None = None
    brightness: Annotated[int, Between(0, 100)] = 30
    gpio: Literal["auto", "gpiod", "rpi.gpio"] = "auto"
    gpio_chip: Path | None = None

    def __post_init__(self) -> None:
        if self.led_pin is not None and self.led_pin == self.button_pin:
            raise Invalid("led_pin", "is the same pin as button_pin; they must differ")
