"""Printing what users have said, which must stay text on a terminal."""

import argparse
import json
from collections.abc import Iterable


def show(text: str) -> None:
    print("".join(char if char.isprintable() else " " for char in text))


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON, for programs")


def show_listing(arguments: argparse.Namespace, data: object, lines: Iterable[str], if_empty: str) -> int:
    if arguments.json:
        print(json.dumps(data, indent=2))
    else:
        for line in list(lines) or [if_empty]:
            show(line)
    return 0
