import argparse

from heedful.service.client import call


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Ends the reply or ring, an open question and waiting announcements. The daemon runs on."


def run(arguments: argparse.Namespace) -> int:
    call("stop")
    return 0
