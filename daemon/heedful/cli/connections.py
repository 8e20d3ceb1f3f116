import argparse
import json
from dataclasses import asdict

from heedful.cli.terminal import add_json_option
from heedful.config.settings import load_settings
from heedful.service.connections import check_connections

add_arguments = add_json_option


def run(arguments: argparse.Namespace) -> int:
    connections = list(check_connections(load_settings(arguments.config)))
    if arguments.json:
        print(json.dumps([asdict(connection) for connection in connections], indent=2))
    elif not connections:
        print("No server is configured, so the speaker uses no network.")
    else:
        for each in connections:
            print(f"{'ok' if each.ok else 'FAILED':7}{each.section:16}{each.address}: {each.detail}")
    return int(not all(connection.ok for connection in connections))
