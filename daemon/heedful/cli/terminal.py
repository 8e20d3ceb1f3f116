"""Printing what users have said, which must stay text on a terminal."""

import argparse
import json
from collections.abc import Iterable
from textwrap import indent


def show(text: str) -> None:
    print("".join(char if char.isprintable() else " " for char in text))


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON, for programs")


def show_listing(arguments: argparse.Namespace, data: object, lines: Iterable[str], if_empty: str) -> int:
    if arguments.json:
        print(json.dumps(data, indent=2))
        return 0
    empty = True
    for line in lines:
        empty = False
        show(line)
    if empty:
        show(if_empty)
    return 0


def show_json_list(items: Iterable[object]) -> int:
    """Prints what `json.dumps` would, with one item in memory at a time."""
    lead = "["
    for item in items:
        print(lead, indent(json.dumps(item, indent=2), "  "), sep="\n", end="")
        lead = ","
    print("[]" if lead == "[" else "\n]")
    return 0
