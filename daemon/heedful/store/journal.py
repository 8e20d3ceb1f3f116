"""Plans on disk. Every change of a step's state is a compare-and-swap, so of two that race, one wins."""

import fcntl
import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass
from typing import Any

from heedful.clock import Clock
from heedful.conversation.exchange import Channel
from heedful.store.database import Database, create_private
from heedful.store.language import is_in_use, is_spoken, language_in_use
from heedful.store.records import Outcome, Step, StepState, decode_step, encode_step

_UNFINISHED = ("waiting", "asked", "postponed", "started")
_OF_THE_PLAN = ("turn", "channel", "at", "boot_id", "monotonic")

NewStep = tuple[Step, Mapping[str, Any] | None]
"""A step, and the call that it came from."""


@dataclass(frozen=True)
class StoredStep:
    id: int
    plan: int
    turn: int | None
    position: float
    step: Step
    call: Mapping[str, Any] | None
    state: StepState
    outcome: Outcome | None
    asked: int  # how often; an answer counts only for the latest asking
    unclear: int  # answers that were neither yes nor no
    result: str
    undo: Step | None
    channel: Channel
    at: float
    boot_id: str  # with `monotonic`: when its plan last moved
    monotonic: float
    language: str = ""  # of its words; older rows have none

    @property
    def question(self) -> str:
        return self.step.question or f"Shall I {self.step.summary}?"

    def age_s(self, clock: Clock) -> float:
        return clock.monotonic() - self.monotonic if self.boot_id == clock.boot_id() else float("inf")


class Journal:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    @contextmanager
    def exclusive(self, wait: bool = True) -> Iterator[bool]:
        """Held while steps run and let go at death, so whoever holds it knows that a step marked
        `started` is nobody's. Gives False if another process has it and `wait` is off."""
        path = self._database.path.with_name("plans.lock")
        held = True
        with ExitStack() as stack:
            with suppress(OSError):  # on a disk that cannot take this file, no step can be stored either
                create_private(path)
                file = stack.enter_context(path.open("rb"))
                try:
                    fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
                except BlockingIOError:
                    held = False
            yield held

    def atomically(self) -> AbstractContextManager[None]:
        return self._database.transaction()

    def add(self, steps: Sequence[NewStep], turn: int | None, channel: Channel) -> int:
        clock = self._clock
        with self._database.transaction(durable=False):  # its first move waits for the disk
            plan = self._database.insert(
                "INSERT INTO plans VALUES (NULL, (SELECT id FROM turns WHERE id = ?), ?, 1, ?, ?, ?)",
                *(turn, channel, clock.now().timestamp(), clock.boot_id(), clock.monotonic()),
            )
            self._insert(plan, steps, 0, len(steps))
        return plan

    def expand(self, placeholder: StoredStep, steps: Sequence[NewStep]) -> None:
        """Put steps in the place of one that stood for them."""
        with self._database.transaction():
            self._database.write("DELETE FROM steps WHERE id = ?", placeholder.id)
            self._insert(placeholder.plan, steps, placeholder.position, 1)
            self._touch(placeholder.plan)

    def move(self, stored: StoredStep, state: StepState, **changes: Any) -> bool:
        """False if the step is no longer as `stored` saw it."""
        columns = {name: _encode(value) for name, value in {"state": state, **changes}.items()}
        with self._database.transaction():
            moved = self._database.write(
                f"UPDATE steps SET {', '.join(f'{name} = ?' for name in columns)} WHERE id = ? AND state = ?",
                *(*columns.values(), stored.id, stored.state),
            ).rowcount
            if moved:
                self._touch(stored.plan)
        return bool(moved)

    def set_channel(self, plan: int, channel: Channel) -> None:
        self._database.write("UPDATE plans SET channel = ? WHERE id = ?", channel, plan)

    def step(self, step_id: int) -> StoredStep | None:
        of_its_plan = self._select("id = (SELECT plan FROM steps WHERE steps.id = ?)", step_id)
        return next((stored for stored in of_its_plan if stored.id == step_id), None)

    def steps(self, plan: int) -> list[StoredStep]:
        return self._select("id = ?", plan)

    def unfinished(self, plan: int) -> list[StoredStep]:
        return [stored for stored in self.steps(plan) if stored.state in _UNFINISHED]

    def cursors(self) -> list[StoredStep]:
        """The step at which each unfinished plan stands, oldest first. A conversation sees those in its own
        language alone, so that no answer in another can confirm them."""
        return [stored for stored in self._all_cursors() if is_in_use(stored.language)]

    def foreign_cursors(self) -> list[StoredStep]:
        """Those in a language that the house no longer has."""
        return [stored for stored in self._all_cursors() if not is_spoken(stored.language)]

    def _all_cursors(self) -> list[StoredStep]:
        plans = self._database.rows("SELECT id FROM plans WHERE open ORDER BY id")
        return [steps[0] for plan in plans if (steps := self.unfinished(plan[0]))]

    def questions(self) -> list[StoredStep]:
        """The steps that wait for an answer."""
        return [stored for stored in self.cursors() if stored.state in ("asked", "postponed")]

    def of_turn(self, turn: int) -> list[StoredStep]:
        return self._select("turn = ?", turn)

    def latest(self) -> list[StoredStep]:
        """The steps of the newest plan."""
        return self._select("id = (SELECT max(id) FROM plans)")

    def _insert(self, plan: int, steps: Sequence[NewStep], start: float, room: float) -> None:
        for number, (step, call) in enumerate(steps):
            text = encode_step(step, language_in_use())
            self._database.write(
                "INSERT INTO steps (plan, position, step, call, state) VALUES (?, ?, ?, ?, 'waiting')",
                *(plan, start + room * number / len(steps), text, call and json.dumps(call)),
            )

    def _touch(self, plan: int) -> None:
        self._database.write(
            "UPDATE plans SET boot_id = ?, monotonic = ?,"
            f" open = EXISTS (SELECT 1 FROM steps WHERE plan = plans.id AND state IN {_UNFINISHED})"
            " WHERE id = ?",
            *(self._clock.boot_id(), self._clock.monotonic(), plan),
        )

    def _select(self, where: str, value: int | None = None) -> list[StoredStep]:
        values = () if value is None else (value,)
        return [
            _decode(plan, row)
            for plan in self._database.sound_rows("plans", f"{where} ORDER BY id", *values)
            # A plan with a damaged step has none: doing the rest of it might be doing half of something.
            for row in self._database.sound_rows(
                "steps", "plan = ? ORDER BY position", plan["id"], whole=True
            )
        ]


def _encode(value: Any) -> Any:
    return json.dumps(asdict(value)) if isinstance(value, Step) else value


def _decode(plan: sqlite3.Row, row: sqlite3.Row) -> StoredStep:
    fields = dict(row) | {name: plan[name] for name in _OF_THE_PLAN}
    del fields["seal"]
    fields["call"] = row["call"] and json.loads(row["call"])
    fields["step"], fields["language"] = decode_step(row["step"])
    fields["undo"] = row["undo"] and decode_step(row["undo"])[0]
    return StoredStep(**fields)
