"""Runs the rows, and sums them up."""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from heedful.bench.understanding.household import Household
from heedful.bench.understanding.rows import Row
from heedful.bench.understanding.scoring import Score, score
from heedful.config.settings import Settings
from heedful.languages import in_force
from heedful.replies.reading import Reading
from heedful.replies.repertoire.labels import ANSWERS


@dataclass(frozen=True)
class Trial:
    row: Row
    text: str  # as it was heard, if it was spoken
    readings: Sequence[Reading]
    score: Score
    cpu_s: float

    def as_json(self) -> dict[str, Any]:
        return {
            "text": self.row.text,
            "intent": self.row.intent,
            "heard": self.text,
            **asdict(self.score),
            "readings": [asdict(reading.record()) for reading in self.readings],
            "outcome": [line for reading in self.readings for line in reading.outcome()],
        }


def run_trials(settings: Settings, rows: Sequence[Row], hear: Callable[[str], str] = str) -> list[Trial]:
    trials = []
    with tempfile.TemporaryDirectory() as folder, closing(Household(settings, Path(folder))) as household:
        household.read("what is there to load")
        for row in rows:
            text = hear(row.text)
            began = time.process_time()
            readings = household.read(text, row.now, row.intent in ANSWERS)
            cpu_s = time.process_time() - began
            with in_force(settings.language):
                # Marked values are compared as written, and a recogniser writes them otherwise.
                wanted = row if text == row.text else replace(row, slots={})
                trials.append(Trial(row, text, readings, score(wanted, readings), cpu_s))
    return trials


def figures(trials: Sequence[Trial]) -> dict[str, tuple[int, int]]:
    """Each as a count, and what it is out of."""
    timed = [trial.score for trial in trials if trial.row.due]
    ours = [trial.score for trial in trials if trial.score.supported and not trial.row.due]
    others = [trial.score for trial in trials if not trial.score.supported]
    found = {
        "Supported requests understood": [each.understood for each in ours],
        "... that get a wrong action": [each.wrong_action for each in ours],
        "... that get a question": [each.asks for each in ours],
        "Acted on with a marked value missing": [
            not each.values_right for each in ours if each.values_right is not None
        ],
        "Out-of-scope requests that change anything": [each.acts for each in others],
        "... that get a question about it": [each.asks for each in others],
        "Times set right": [bool(each.values_right) for each in timed],
        "Times set wrong": [each.acts and not each.values_right for each in timed],
    }
    return {name: (sum(flags), len(flags)) for name, flags in found.items() if flags}


def report(trials: Sequence[Trial]) -> Iterator[str]:
    for name, (count, size) in figures(trials).items():
        yield f"{name:44} {100 * count / size:5.1f} %  ({count} of {size})"
    costs = sorted(1000 * trial.cpu_s for trial in trials)
    slow = costs[len(costs) * 95 // 100]
    yield f"{'CPU for a request':44} {statistics.mean(costs):5.1f} ms (95th percentile {slow:.1f})"


def by_intent(trials: Sequence[Trial]) -> Iterator[str]:
    for intent in sorted(
        {trial.row.intent for trial in trials if trial.score.supported and not trial.row.due}
    ):
        scores = [trial.score for trial in trials if trial.row.intent == intent]
        wrong = sum(each.wrong_action for each in scores)
        yield (
            f"  {intent:18} {sum(each.understood for each in scores):4} of {len(scores):<4}"
            + f" {wrong} wrong" * bool(wrong)
        )
