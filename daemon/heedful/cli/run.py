import argparse
import logging

from heedful.service import daemon
from heedful.service.logs import set_up_logging


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--verbose", action="store_true", help="log every decision (never what was said)")


def run(arguments: argparse.Namespace) -> int:
    set_up_logging()
    if arguments.verbose:
        logging.getLogger("heedful").setLevel(logging.DEBUG)
    daemon.run(arguments.config)
    return 0
