"""Requests as a fallback gets them."""

from datetime import UTC, datetime

from heedful.conversation.exchange import Request, Turn
from heedful.replies.contract import Cancellation
from heedful.replies.fallback import Query
from heedful.store.records import Entry

NOW = datetime(2031, 3, 4, 9, 30, tzinfo=UTC)


def user(text, *actions, ago_s=10):
    return Entry(Turn("user", text), NOW.timestamp() - ago_s, actions)


def assistant(text, ago_s=10, **parts):
    return Entry(Turn("assistant", text, **parts), NOW.timestamp() - ago_s)


def query(text, *history, tools=(), continuing=False, addressed=True):
    return Query(Request(text, addressed=addressed), history, tools, NOW, continuing)


def outputs(fallback, *arguments, **options):
    return list(fallback.answer(query(*arguments, **options), Cancellation()))


def spoken(fallback, *arguments, **options):
    return "".join(outputs(fallback, *arguments, **options))
