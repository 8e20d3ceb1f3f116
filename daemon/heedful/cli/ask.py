import argparse
import tempfile
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

from heedful.cli.stored import REPLY_TIMEOUT_S, reply_without_daemon
from heedful.cli.terminal import show, show_listing
from heedful.config.places import state_directory
from heedful.config.settings import load_settings
from heedful.conversation.exchange import Request
from heedful.errors import HeedfulError
from heedful.service.client import NotRunning, call, checked_text
from heedful.store.database import FILE_NAME
from heedful.system_clock import SystemClock


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT")
    parser.add_argument("--language", default="", metavar="CODE", help="default: the speaker's main one")
    parser.add_argument("--dry-run", action="store_true", help="show what is understood, and change nothing")
    parser.add_argument("--json", action="store_true", help="with --dry-run: print JSON, for programs")


def run(arguments: argparse.Namespace) -> int:
    text = checked_text(" ".join(arguments.text))
    if arguments.dry_run:
        return _dry_run(arguments, text)
    if arguments.json:
        raise HeedfulError("--json goes with --dry-run; `heedful history --json` has what was really said")
    try:
        show(call("ask", REPLY_TIMEOUT_S, text=text, language=arguments.language)["reply"])
    except NotRunning:
        reply_without_daemon(arguments, Request(text, "text", language=arguments.language))
    return 0


def _dry_run(arguments: argparse.Namespace, text: str) -> int:
    from heedful.replies.fallback import Integrations
    from heedful.replies.responder import open_responder

    settings = load_settings(arguments.config)
    language = settings.checked_language(arguments.language)
    with tempfile.TemporaryDirectory() as empty:
        state = state_directory() if (state_directory() / FILE_NAME).exists() else Path(empty)
        with closing(open_responder(settings, state, SystemClock(), Integrations())) as responder:
            readings = responder.speaking(language).preview(Request(text, "text"))
    urls = {"Home Assistant": settings.home_assistant.url, "the LLM": settings.llm.url}
    fallbacks = ", then ".join(name for name, url in urls.items() if url)
    lines = []
    for reading in readings:
        outcome = reading.outcome() or ([] if reading.answer or reading.plan else ["would be declined"])
        if fallbacks and not (reading.is_firm or reading.answer):
            outcome.insert(0, f"would go to {fallbacks}; failing that:")
        lines += [str(reading.record()), *(f"  {line}" for line in outcome)]
    return show_listing(
        arguments, [{**asdict(r.record()), "outcome": r.outcome()} for r in readings], lines, ""
    )
