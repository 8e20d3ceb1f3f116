"""Finds the subcommand and runs it. Only that one's module is imported, so that `--help` is quick.

A subcommand's module has `add_arguments(parser)` and `run(arguments) -> int`.
"""

import argparse
import importlib
import io
import os
import sys
from pathlib import Path

from heedful import __version__
from heedful.errors import HeedfulError

COMMANDS = {
    "run": "run the speaker",
    "demo": "play a conversation in a simulated room; needs no microphone",
    "replay": "run scenes through the whole daemon in a simulated room",
    "say": "make the running speaker say something",
    "ask": "put typed words to the speaker and print its reply",
    "play": "play music, radio, a podcast or a sleep sound, and control it",
    "stop": "silence the running speaker",
    "status": "show what the running speaker is doing",
    "history": "show what was said and heard",
    "explain": "show why it stopped, or why it did not",
    "forget": "erase the history",
    "backup": "save the data, the configuration, and your own skills and word lists to one file",
    "restore": "put a backup back",
    "timers": "list the timers",
    "alarms": "list the alarms and reminders",
    "lists": "show the lists, the notes and the bin",
    "pending": "list the questions that wait for a yes or no",
    "confirm": "answer a waiting question with yes",
    "cancel": "answer a waiting question with no",
    "pair": "pair a phone with the speaker's page, or list and remove phones",
    "models": "list, fetch and verify models",
    "connections": "try the configured LLM, Home Assistant, MQTT and Wyoming servers",
    "bench": "measure barge-in on a corpus of recordings, or this machine's speed",
    "devices": "list sound devices",
    "doctor": "check the installation, and measure this device",
    "mute": "turn the microphone off, or on again",
}


def _parser(words: list[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="heedful", description="An offline smart speaker that you can interrupt like a person."
    )
    parser.add_argument("--version", action="version", version=f"heedful {__version__}")
    config_help = "the configuration file (default: HEEDFUL_CONFIG, the user's, then /etc/heedful)"
    parser.add_argument("--config", type=Path, metavar="FILE", help=config_help)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    named = (word for before, word in zip(["", *words], words, strict=False) if before != "--config")
    chosen = next((word for word in named if word in COMMANDS), None)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == chosen:
            command.add_argument(
                "--config", type=Path, metavar="FILE", default=argparse.SUPPRESS, help=config_help
            )
            module = importlib.import_module(f"heedful.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def main(argv: list[str] | None = None) -> int:
    # Our matrices are tiny; a pool of BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    words = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal has every script
    try:
        arguments = _parser(words).parse_args(words)
        status = int(arguments.run(arguments))
        print(end="", flush=True)
        return status
    except HeedfulError as error:
        print(f"heedful: {error}", file=sys.stderr)
        return error.exit_code
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        _abandon_output()
        return 141
    except OSError as error:
        print("heedful", *filter(None, (error.filename, error.strerror or error)), sep=": ", file=sys.stderr)
        try:
            print(end="", flush=True)
        except OSError:
            _abandon_output()
        return 1


def _abandon_output() -> None:
    """Or the interpreter would try to write it again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
