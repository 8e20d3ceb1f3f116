import argparse

from heedful.cli.stored import REPLY_TIMEOUT_S, reply_without_daemon
from heedful.cli.terminal import show
from heedful.conversation.exchange import Request
from heedful.service.client import NotRunning, call, checked_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT")


def run(arguments: argparse.Namespace) -> int:
    text = checked_text(" ".join(arguments.text))
    try:
        show(call("ask", REPLY_TIMEOUT_S, text=text)["reply"])
    except NotRunning:
        reply_without_daemon(arguments, Request(text, "text"))
    return 0
