"""How commands reach what is stored, with or without a running daemon."""

import argparse
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace

from heedful.cli.terminal import show
from heedful.config.places import state_directory
from heedful.config.settings import load_settings
from heedful.conversation.exchange import Decision, Prompt, Request, Say, Turn
from heedful.errors import HeedfulError
from heedful.service.client import NotRunning, call, how_to_start
from heedful.store.audit import audit
from heedful.store.store import Store
from heedful.system_clock import SystemClock

REPLY_TIMEOUT_S = 180.0


@contextmanager
def open_store() -> Iterator[Store]:
    with closing(Store(state_directory(), SystemClock())) as store:
        yield store


@contextmanager
def read_store() -> Iterator[Store]:
    """It opens on a full or read-only disk too, and warns of damage to anything but the history."""
    with closing(Store(state_directory(), SystemClock(), only_reading=True)) as store:
        deque(audit(store.database, ("schedule", "lists", "items")), maxlen=0)
        yield store


def reply_without_daemon(arguments: argparse.Namespace, prompt: Prompt) -> None:
    from heedful.replies.contract import Cancellation
    from heedful.replies.responder import open_responder

    settings = load_settings(arguments.config)
    if isinstance(prompt, Request):
        prompt = replace(prompt, language=settings.checked_language(prompt.language))
    with closing(open_responder(settings, state_directory(), SystemClock())) as house:
        responder = house.speaking(house.language_of(prompt))
        outputs = responder.respond(prompt, Cancellation())
        reply = "".join(output.text for output in outputs if isinstance(output, Say)).strip()
        show(reply)
        responder.report(Turn("assistant", reply))
    with suppress(HeedfulError), open_store() as store:
        if sys.stderr.isatty() and store.schedule.all():
            print(f"Nothing will ring while heedful is not running; {how_to_start()}.", file=sys.stderr)


def add_question_id(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="as `heedful pending` shows it")


def decide(arguments: argparse.Namespace, confirm: bool) -> int:
    with read_store() as store:
        if arguments.id not in (str(stored.id) for stored in store.journal.questions()):
            raise HeedfulError(
                f"no question {arguments.id!r} is waiting; `heedful pending` lists those that are"
            )
    try:
        show(call("decide", REPLY_TIMEOUT_S, id=arguments.id, confirm=confirm)["reply"])
    except NotRunning:
        reply_without_daemon(arguments, Decision(arguments.id, confirm))
    return 0
