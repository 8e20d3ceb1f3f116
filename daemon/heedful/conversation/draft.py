"""One step in the making: a copy of the state to change, and the actions so far."""

from copy import copy
from typing import Any

from heedful.conversation.actions import Action, Duck
from heedful.conversation.notes import Note
from heedful.conversation.state import State


class Draft:
    def __init__(self, before: State) -> None:
        self.state = copy(before)
        self.state.reply = copy(before.reply)
        self.state.utterance = copy(before.utterance)
        self.actions: list[Action] = []

    def do(self, action: Action) -> None:
        self.actions.append(action)

    def note(self, kind: str, /, at: float | None = None, **fields: Any) -> None:
        self.do(Note(self.state.t if at is None else at, kind, fields))

    def new_id(self) -> int:
        self.state.last_id += 1
        return self.state.last_id

    def duck(self) -> None:
        if not self.state.ducked:
            self.state.ducked = True
            self.do(Duck(self.state.policy.duck_db))

    def restore(self) -> None:
        if self.state.ducked:
            self.state.ducked = False
            self.do(Duck(None))
