import pytest

from heedful.config.settings import Settings
from heedful.replies.fallback import Integrations
from tests.replies.talking import Talk


class Eavesdropper:
    """A fallback that keeps what an LLM would be shown."""

    shown = ""

    def fit(self, text):
        return "open"

    def answer(self, query, cancellation):
        self.shown = " ".join(
            entry.turn.text + str(entry.actions and entry.actions[0].step.summary) for entry in query.history
        )
        yield "Indeed."

    def close(self):
        pass


@pytest.fixture
def speaker(tmp_path):
    """Makes one with these settings, at 14:00 on Wednesday 11 March 2026 in London."""
    made = []

    def make(overheard=False, **settings):
        fallbacks = [Eavesdropper()] if overheard else []
        made.append(Talk(tmp_path / f"state{len(made)}", Settings(**settings), None, Integrations(fallbacks)))
        return made[-1]

    yield make
    for each in made:
        each.responder.close()
