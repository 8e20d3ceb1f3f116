import argparse
from collections import Counter
from pathlib import Path

from heedful.bench.replay import Replayer
from heedful.bench.scene import read_scene, set_stage
from heedful.bench.user import User
from heedful.config.settings import load_settings
from heedful.errors import HeedfulError
from heedful.service.engines import load_engines
from heedful.service.scheduler import STEADY, Costs

_COUNTED = ("woke", "request", "ducked", "stopped", "resumed", "reply_finished")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scenes", nargs="+", type=Path, metavar="SCENE", help="a scene's TOML file")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="gets a folder for each scene")
    parser.add_argument(
        "--steady",
        action="store_true",
        help="charge fixed costs and fix the voices' noise, so that every run gives the same result",
    )


def run(arguments: argparse.Namespace) -> int:
    settings = load_settings(arguments.config)
    scenes = [(path, read_scene(path)) for path in arguments.scenes]
    stem, count = Counter(path.stem for path, _ in scenes).most_common(1)[0]
    if count > 1:
        raise HeedfulError(f"{count} scenes are called {stem!r} and would share a folder; rename one")
    arguments.out.mkdir(parents=True, exist_ok=True)
    replayer = Replayer(settings, load_engines(settings, arguments.steady))
    user = User(settings)
    for path, scene in scenes:
        result = replayer.run(set_stage(scene, lambda: user), STEADY if arguments.steady else Costs())
        folder = arguments.out / path.stem
        result.save(folder)
        counts = Counter(note.type for note in result.notes)
        summary = ", ".join(f"{counts[kind]} {kind}" for kind in _COUNTED if counts[kind])
        print(f"{folder}: {summary or 'nothing happened'}", flush=True)
    return 0
