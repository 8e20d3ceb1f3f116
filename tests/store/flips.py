"""Flips one bit of a small database, starts the speaker on it, and sees what it says and what is left.

python -m tests.store.flips [TRIALS] [--no-snapshot]
"""

import argparse
import io
import logging
import os
import random
import shutil
import tempfile
import traceback
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout, suppress
from copy import copy
from pathlib import Path
from unittest import mock

from heedful.cli import alarms, doctor, history, lists, pending, timers
from heedful.errors import HeedfulError
from heedful.store.database import FILE_NAME
from tests.replies.talking import Talk
from tests.store.files import contents

REQUESTS = (
    "set a pasta timer for ten minutes",
    "wake me at seven on weekdays",
    "remind me to call the bank tomorrow at nine",
    "add milk and eggs to the shopping list",
    "remove eggs from the list",
    "add socks to the packing list",
    "note that the key is under the pot",
    "volume 40",
    "delete the packing list",
    "later",
)
LISTINGS = (timers, alarms, lists, pending, history)
ARGUMENTS = argparse.Namespace(config=None, json=False, last=None, only=["storage"], acoustic=False)
GOOD = ("harmless", "mended whole", "loss reported")


class Flips:
    def __init__(self, folder, with_snapshot):
        self._folder, self._original = folder, folder / "original"
        talk = Talk(self._original)
        talk.wait(0)
        for request in REQUESTS:
            talk.say(request)
        talk.clock.advance(300)
        talk.restart()
        talk.wait(0)
        talk.responder.close()
        self._clock = talk.clock
        if not with_snapshot:
            for snapshot in self._original.glob("*.snapshot-*"):
                snapshot.unlink()
        self._data = (self._original / FILE_NAME).read_bytes()
        # Most of a small file is empty, where a flip would prove nothing.
        self._used = [at for at in range(len(self._data)) if any(self._data[max(0, at - 2) : at + 3])]
        self._expected = self._play(self._data)[1]

    def trial(self, seed):
        chance, data = random.Random(seed), bytearray(self._data)
        data[chance.choice(self._used)] ^= 1 << chance.randrange(8)
        try:
            said, left, doctor_status = self._play(data)
        except Exception:
            traceback.print_exc()
            return "traceback"
        whole, told = left == self._expected, "database was damaged" in said
        if "can't" in said:
            return "out of order"
        if not whole and (not told or "nothing missing" in said):
            return "silent loss"
        if told and not doctor_status:
            return "missed by the doctor"
        return "loss reported" if not whole else "mended whole" if told else "harmless"

    def _play(self, data):
        state = self._folder / "trial"
        shutil.rmtree(state, ignore_errors=True)
        shutil.copytree(self._original, state)
        (state / FILE_NAME).write_bytes(data)
        with (
            mock.patch.dict(os.environ, HEEDFUL_STATE_DIR=str(state), HEEDFUL_CONFIG=os.devnull),
            redirect_stdout(io.StringIO()),
            redirect_stderr(io.StringIO()),
        ):
            doctor_status = doctor.run(ARGUMENTS)
            for listing in LISTINGS:
                with suppress(HeedfulError):  # which the command prints as one line
                    listing.run(ARGUMENTS)
        talk = Talk(state, clock=copy(self._clock))
        talk.wait(0)
        said = " ".join(map(talk.say, ("what time is it", "add tea to the shopping list", "what's pending")))
        talk.responder.close()
        return said, self._users_data(contents(state / FILE_NAME)), doctor_status

    def _users_data(self, rows):
        """Without ids, which may change, and without what telling of the damage adds."""
        kept = Counter()
        for (table, key), row in rows.items():
            if table == "turns" and row[1] < self._clock.wall:
                kept[table, row[1:]] += 1
            elif table in ("schedule", "lists", "items", "steps") or key == "preferences":
                kept[table, row[1:4]] += 1
        return kept


if __name__ == "__main__":
    logging.disable()
    parser = argparse.ArgumentParser()
    parser.add_argument("trials", type=int, nargs="?", default=1000)
    parser.add_argument("--no-snapshot", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        flips, outcomes = Flips(Path(folder), not arguments.no_snapshot), Counter()
        for seed in range(arguments.trials):
            outcomes[outcome := flips.trial(seed)] += 1
            if outcome not in GOOD:
                print(f"seed {seed}: {outcome}", flush=True)
    print(dict(outcomes))
    raise SystemExit(not set(outcomes) <= set(GOOD))
