import argparse
from pathlib import Path

from heedful.cli.terminal import show
from heedful.config.places import state_directory
from heedful.config.settings import config_path
from heedful.store.backup.writing import write_backup


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the ZIP archive to write")
    parser.add_argument("--secrets", action="store_true", help="also take the tokens, keys and passwords")
    parser.epilog = "The speaker may be running. The archive holds the history and is not encrypted."


def run(arguments: argparse.Namespace) -> int:
    config = config_path(arguments.config)
    for remark in write_backup(arguments.file, state_directory(), config, arguments.secrets):
        show(remark)
    show(f"Saved the data{' and the configuration with its files' * bool(config)} to {arguments.file}.")
    return 0
