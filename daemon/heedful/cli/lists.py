import argparse

from heedful.cli.stored import read_store
from heedful.cli.terminal import add_json_option, show_listing

add_arguments = add_json_option


def run(arguments: argparse.Namespace) -> int:
    with read_store() as store:
        live = [
            (name, [item.text for item in store.lists.items(name)], False) for name in store.lists.names()
        ]
        binned = [(binned.name, list(binned.items), True) for binned in store.lists.bin()]
    lines = []
    for name, items, in_bin in live + binned:
        lines += [f"{name} (in the bin)" if in_bin else name, *(f"  - {item}" for item in items)]
    data = [{"name": name, "items": items, "in_bin": in_bin} for name, items, in_bin in live + binned]
    return show_listing(arguments, data, lines, "No lists or notes.")
