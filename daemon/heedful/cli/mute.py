import argparse
import time

from heedful.errors import HeedfulError
from heedful.service.client import call

_PATIENCE_S = 5.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("state", nargs="?", default="on", type=str.lower, choices=("on", "off", "toggle"))
    parser.epilog = "While muted, no sound reaches any model. Mute survives a restart; timers still ring."


def run(arguments: argparse.Namespace) -> int:
    muted = not call("status")["muted"] if arguments.state == "toggle" else arguments.state == "on"
    status = call("mute", muted=muted)
    # Whoever mutes is about to speak in private, so this returns only once it holds.
    deadline = time.monotonic() + _PATIENCE_S
    while status["muted"] != muted:
        if time.monotonic() > deadline:
            raise HeedfulError("the daemon has not done that yet; see `heedful status`")
        time.sleep(0.02)
        status = call("status")
    print("The microphone is muted; `heedful mute off` undoes that." if muted else "The microphone is on.")
    return 0
