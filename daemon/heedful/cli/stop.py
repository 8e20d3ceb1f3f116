import argparse

from heedful.service.client import call


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Stops the reply or the ring, and cancels an open question. The daemon keeps running."


def run(arguments: argparse.Namespace) -> int:
    call("stop")
    return 0
