import argparse
from pathlib import Path

from heedful.cli.terminal import show
from heedful.config.places import state_directory, xdg_home
from heedful.config.settings import config_path
from heedful.store.backup.restoring import restore_backup


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a backup, a snapshot or a database")
    parser.epilog = "The file is checked first, and what it replaces is kept. The speaker must be stopped."


def run(arguments: argparse.Namespace) -> int:
    config = config_path(arguments.config) or xdg_home("CONFIG", ".config") / "heedful.toml"
    for line in restore_backup(arguments.file, state_directory(), config):
        show(line)
    return 0
