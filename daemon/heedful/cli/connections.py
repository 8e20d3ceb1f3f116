"""`heedful connections`"""

import argparse
import json
from dataclasses import asdict


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(arguments: argparse.Namespace) -> int:
    from heedful.config.settings import load_settings
    from heedful.service.connections import check_connections

    connections = list(check_connections(load_settings(arguments.config)))
    if arguments.json:
        print(json.dumps([asdict(connection) for connection in connections], indent=2))
    elif not connections:
        print("No server is configured, so the speaker uses no network.")
    else:
        for each in connections:
            print(f"{'ok' if each.ok else 'FAILED':7}{each.section:16}{each.address}: {each.detail}")
    return int(not all(connection.ok for connection in connections))
