import argparse
import json
from contextlib import closing
from typing import Any

from heedful.audio.alsa.portaudio import PortAudio, why_unusable
from heedful.audio.card import CardError
from heedful.cli.terminal import add_json_option
from heedful.config.settings import load_settings
from heedful.errors import HeedfulError
from heedful.service.client import call
from heedful.service.sound import find_board, wire
from heedful_hardware.boards import PLAIN, board_of
from heedful_hardware.cards import sound_cards


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_json_option(parser)
    parser.epilog = "Any name shown can be given as audio.input or audio.output."


def _held_by_the_daemon() -> str:
    try:
        card = call("status", timeout_s=2.0)["card"]
    except HeedfulError:
        return ""
    held = [card[key] for key in ("input", "output") if card.get(key, "").startswith("hw:")]
    return f"Not listed, as the running speaker holds it: {', '.join(dict.fromkeys(held))}" if held else ""


def run(arguments: argparse.Namespace) -> int:
    audio = load_settings(arguments.config).audio
    board, card = find_board(audio)
    problems = [f"{each.id}: {why}" for each in sound_cards() if (why := why_unusable(each))]
    with closing(PortAudio()) as system:
        rows: list[dict[str, Any]] = [
            {
                "name": device.setting,
                "inputs": device.channels["input"],
                "outputs": device.channels["output"],
                "rate": device.rate,
                "chosen_as": [],
                "description": device.name if device.card else "",
                "board": board_of(device.card).name if device.card else PLAIN,
            }
            for device in system.devices
        ]
        for direction in ("input", "output"):
            try:
                chosen = system.find(getattr(wire(audio, board, card), direction), direction)
                rows[chosen.index]["chosen_as"].append(direction)
            except CardError as error:
                problems.append(str(error))
    if held := _held_by_the_daemon():
        problems = [held, *(problem for problem in problems if "busy" not in problem)]
    if arguments.json:
        print(json.dumps({"board": board.name, "devices": rows, "problems": problems}, indent=2))
        return 0
    width = max((len(row["name"]) for row in rows), default=4)
    print(f"{'name':<{width}}   in  out    rate  used as" if rows else "There are no sound devices.")
    for row in rows:
        counts = f"{row['inputs']:>3}  {row['outputs']:>3}  {row['rate']:>6}"
        line = f"{row['name']:<{width}}  {counts}  {', '.join(row['chosen_as']):<13}  {row['description']}"
        print(line.rstrip())
    print(f"\nBoard: {board.title} ({board.name})", *dict.fromkeys(problems), sep="\n")
    return 0
