import argparse
from contextlib import suppress

from heedful.cli.stored import open_store
from heedful.errors import HeedfulError
from heedful.service.client import NotRunning, call
from heedful.store.backup.layout import REPLACED
from heedful.store.database import FILE_NAME


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Timers, alarms, lists and unanswered questions stay."


def run(arguments: argparse.Namespace) -> int:
    with open_store() as store:
        erased = store.forget()
        scrubbed = store.database.scrub()
        folder = store.database.path.parent
    with suppress(NotRunning):
        call("forget")
    if not scrubbed:
        raise HeedfulError(
            "another program is reading the database, so old copies of the words remain in it; close that"
            " and run this again"
        )
    print(f"Erased {erased} turn{'s' * (erased != 1)}.")
    for pattern, why in ((".damaged-*", "as damaged"), (f"*{REPLACED}*", "by a restore")):
        for path in sorted(folder.glob(FILE_NAME + pattern)):
            print(f"{path} was set aside {why} and may still hold some; delete it if you don't need it.")
    return 0
