"""Where the daemon's log goes: the journal with its fields under systemd, plain lines otherwise."""

import contextlib
import logging
import os
import sys


def _stderr_is_the_journal() -> bool:
    """The variable alone proves nothing: a shell in a desktop session inherits it."""
    stream = os.fstat(2)
    return os.environ.get("JOURNAL_STREAM") == f"{stream.st_dev}:{stream.st_ino}"


def _without_arguments(record: logging.LogRecord) -> bool:
    """The journal's handler stores every attribute as a field, raw arguments included."""
    record.msg, record.args = record.getMessage(), ()
    return True


def set_up_logging() -> None:
    handler: logging.Handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)-7s %(message)s", "%H:%M:%S"))
    if _stderr_is_the_journal():
        with contextlib.suppress(ImportError):
            from systemd.journal import JournalHandler

            handler = JournalHandler(SYSLOG_IDENTIFIER="heedful")
            handler.setFormatter(logging.Formatter())  # the journal has the time and the level as fields
            handler.addFilter(_without_arguments)
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for package in ("heedful", "heedful_hardware"):
        logging.getLogger(package).setLevel(logging.INFO)
