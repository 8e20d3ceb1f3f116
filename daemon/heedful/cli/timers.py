import argparse

from heedful.cli.stored import read_store
from heedful.cli.terminal import add_json_option, show_listing
from heedful.store.schedule import Countdown
from heedful.system_clock import SystemClock

add_arguments = add_json_option


def run(arguments: argparse.Namespace) -> int:
    clock, timers, lines = SystemClock(), [], []
    with read_store() as store:
        for timer in store.schedule.all("timer"):
            assert isinstance(timer.timing, Countdown)
            left_s = max(0.0, timer.timing.left_s(clock))
            timers.append(
                {
                    "id": timer.id,
                    "name": timer.label,
                    "duration_s": timer.timing.length_s,
                    "remaining_s": round(left_s, 1),
                    "paused": timer.paused,
                    "due": None if timer.paused else timer.due(clock).isoformat(),
                }
            )
            state = "paused" if timer.paused else "left" if left_s else "due"
            lines.append(
                f"{_digits(left_s)} {state:6}  of {_digits(timer.timing.length_s)}  {timer.label}".rstrip()
            )
    return show_listing(arguments, timers, lines, "No timers.")


def _digits(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}"
