import argparse

from heedful.service.client import call, checked_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT")
    parser.add_argument("--language", default="", metavar="CODE", help="default: the speaker's main one")


def run(arguments: argparse.Namespace) -> int:
    status = call("say", text=checked_text(" ".join(arguments.text)), language=arguments.language)
    if status["fault"]:
        print(f"It will be said once the sound card is back: {status['fault']}")
    elif status["quiet"]:
        print("It will be said when quiet hours end.")
    return 0
