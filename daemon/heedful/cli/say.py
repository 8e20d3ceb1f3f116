import argparse

from heedful.service.client import call, checked_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT")


def run(arguments: argparse.Namespace) -> int:
    status = call("say", text=checked_text(" ".join(arguments.text)))
    if status["fault"]:
        print(f"It will be said once the sound card is back: {status['fault']}")
    elif status["quiet"]:
        print("It will be said when quiet hours end.")
    return 0
