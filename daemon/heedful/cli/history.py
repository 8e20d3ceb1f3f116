import argparse
from collections.abc import Iterator, Mapping
from typing import Any

from heedful.cli.terminal import add_json_option, show_json_list, show_listing
from heedful.config.places import state_directory
from heedful.errors import HeedfulError
from heedful.store.history import stream_history_json

_SHOWN_BY_DEFAULT = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_json_option(parser)
    last_help = f"only the last N turns; 0 for all (default: {_SHOWN_BY_DEFAULT}, and all with --json)"
    parser.add_argument("-n", "--last", type=int, metavar="N", help=last_help)


def run(arguments: argparse.Namespace) -> int:
    last = (0 if arguments.json else _SHOWN_BY_DEFAULT) if arguments.last is None else arguments.last
    if not 0 <= last < 10**9:
        raise HeedfulError("--last takes a number of turns, or 0 for all")
    turns = stream_history_json(state_directory(), last)
    if arguments.json:
        return show_json_list(turns)
    return show_listing(
        arguments, turns, (line for turn in turns for line in _lines(turn)), "The history is empty."
    )


def _lines(turn: Mapping[str, Any]) -> Iterator[str]:
    lead = f"{turn['at'][:19].replace('T', ' ')}  {'you' if turn['role'] == 'user' else 'heedful':>7}: "
    yield lead + turn["text"] + " [interrupted]" * bool(turn.get("interrupted"))
    asides = [
        (name, turn.get(key)) for name, key in (("talked over", "talked_over"), ("not heard", "unheard"))
    ]
    asides += [("understood", _briefly(each)) for each in turn.get("understood", ())]
    for action in turn.get("actions", ()):
        outcome = f" ({action['outcome']})" if action["outcome"] not in (None, action["state"]) else ""
        asides.append((action["state"].replace("_", " "), action["summary"] + outcome))
    yield from (f"{name + ': ':>{len(lead)}}{text}" for name, text in asides if text)


def _briefly(understood: Mapping[str, Any]) -> str:
    values = ", ".join(f"{name}: {value}" for name, value in understood["values"].items())
    reader, unused = understood["reader"], " ".join(understood["unused"])
    what = understood["intent"] or ("nothing" if reader == "none" else f"passed to {reader}")
    return what + f" ({values})" * bool(values) + f'; unused: "{unused}"' * bool(unused)
