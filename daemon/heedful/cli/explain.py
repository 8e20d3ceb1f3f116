import argparse
import os
import shutil
import textwrap
from dataclasses import replace
from pathlib import Path

from heedful.errors import HeedfulError
from heedful.explain.narration import Passage, narrate
from heedful.explain.sources import from_daemon, from_replay
from heedful.explain.timeline import page

_DAEMON_REPLIES = 3
_REPLAY_REPLIES = 50


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, help="a replayed scene's (default: the running speaker)"
    )
    parser.add_argument(
        "--last",
        type=int,
        metavar="N",
        help=f"how many replies (default: {_DAEMON_REPLIES} if live, {_REPLAY_REPLIES} of a replay)",
    )
    parser.add_argument(
        "--html",
        type=Path,
        metavar="FILE",
        help="write the timeline here (default: FOLDER/explain.html)",
    )


def run(arguments: argparse.Namespace) -> int:
    folder = arguments.folder
    if arguments.last is not None and arguments.last < 1:
        raise HeedfulError("--last must be 1 or more")
    evidence = from_replay(folder) if folder else from_daemon()
    account = evidence.account.last(arguments.last or (_REPLAY_REPLIES if folder else _DAEMON_REPLIES))
    passages = narrate(account, evidence.history)
    print(
        "\n\n".join(map(_for_terminal, passages))
        or "Nothing to explain: it was not woken and has not spoken."
    )
    # The speaker's own timeline holds what was said in the home, so it goes to disk only when asked for.
    if path := arguments.html or (folder and folder / "explain.html"):
        _write_privately(path, page(replace(evidence, account=account), passages))
        print(f"\nTimeline: {path}")
    elif passages:
        print("\nFor a timeline, add --html FILE.")
    return 0


def _for_terminal(passage: Passage) -> str:
    time = f"{passage.t:8.2f} s  "
    width, indent = max(40, min(shutil.get_terminal_size().columns, 110)), " " * len(time)
    lines = (
        "".join(c if c.isprintable() else " " for c in line) for line in (passage.heading, *passage.lines)
    )
    return "\n".join(
        textwrap.fill(line, width, initial_indent=indent if n else time, subsequent_indent=indent + "  ")
        for n, line in enumerate(lines)
    )


def _write_privately(path: Path, text: str) -> None:
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
        file.write(text.encode(errors="replace"))
