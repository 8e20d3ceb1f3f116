import argparse
import json
from typing import Any

from heedful.service.client import call


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "what",
        nargs="*",
        help="an artist, album, song, genre, playlist, station, podcast, sleep sound or URL",
    )
    control = parser.add_mutually_exclusive_group()
    for flag, about in (
        ("pause", "stop, and keep the place"),
        ("stop", "stop, and forget the queue"),
        ("next", "go to the next track"),
        ("back", "go to the start of this track, or to the one before"),
        ("status", "only show what is playing"),
    ):
        control.add_argument(f"--{flag}", dest="control", action="store_const", const=flag, help=about)
    parser.add_argument("--seek", metavar="SECONDS", help="wind on, or back with a minus")
    parser.add_argument("--volume", metavar="0-100", help="the music's own")
    parser.add_argument("--shuffle", type=str.lower, choices=("on", "off"))
    parser.add_argument("--repeat", type=str.lower, choices=("off", "one", "all"))
    parser.add_argument("--sleep", metavar="MINUTES", help="fade out and stop; 0 cancels that")
    parser.add_argument("--json", action="store_true", help="print the player's state as JSON")
    parser.epilog = "With no arguments it goes on with what was paused, or else shuffles all the songs."


def run(arguments: argparse.Namespace) -> int:
    options = {name: getattr(arguments, name) for name in ("volume", "shuffle", "repeat", "seek", "sleep")}
    commands = [(name, value) for name, value in options.items() if value is not None]
    if arguments.control:
        commands.append((arguments.control, None))
    if arguments.what or not commands:
        commands.insert(arguments.volume is not None, ("play", " ".join(arguments.what)))
    for action, value in commands:
        playing = call("media", action=action, value=value)
    print(json.dumps(playing) if arguments.json else _in_words(playing))
    return 0


def _in_words(playing: dict[str, Any]) -> str:
    names = ", ".join(filter(None, (playing["title"], playing["artist"], playing["album"]))) or "a stream"
    what = "Nothing is playing" if playing["state"] == "idle" else f"{playing['state'].title()}: {names}"
    minutes, seconds = divmod(round(playing["position_s"]), 60)
    details = (
        f"at {minutes}:{seconds:02}" * bool(playing["length_s"]),
        f"volume {playing['volume']}",
        "shuffled" * playing["shuffle"],
        f"repeating {playing['repeat']}" * (playing["repeat"] != "off"),
        f"stops in {playing['sleep_s'] / 60:.0f} min" * bool(playing["sleep_s"]),
    )
    return f"{what} ({', '.join(filter(None, details))})"
