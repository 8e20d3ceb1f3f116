import argparse
import json

from heedful.cli.terminal import add_json_option
from heedful.service.client import call

add_arguments = add_json_option


def run(arguments: argparse.Namespace) -> int:
    status = call("status", servers=True)
    if arguments.json:
        print(json.dumps(status, indent=2))
        return 0
    card = {f"card {key}": value for key, value in status.pop("card").items()}
    servers = status.pop("servers", {})
    rows = {key.replace("_", " "): _in_words(value) for key, value in (status | servers | card).items()}
    width = max(map(len, rows))
    for key, value in rows.items():
        if value:
            print(f"{key:<{width}}  {value}")
    return 0


def _in_words(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return "" if value is None else str(value)
