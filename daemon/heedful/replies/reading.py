"""What was made of one request."""

from dataclasses import dataclass

from heedful.languages.values import AMENDMENT
from heedful.replies.plan import Call, Plan
from heedful.store.records import Understood


@dataclass(frozen=True)
class Reading:
    text: str
    reader: str = "none"  # templates, learned, sound, gist or context; or the fallback that took it
    plan: Plan | None = None
    call: Call | None = None  # with its unused words, which the plan's own call has already owned up to
    tentative: bool = False  # the plan stands only if no fallback takes the words
    amends: bool = False  # it corrects the request before
    answer: str = ""  # the verdict, if it answers a confirmation

    @property
    def is_firm(self) -> bool:
        return self.plan is not None and not self.tentative

    def record(self) -> Understood:
        call = self.call or (self.plan and self.plan.call)
        if self.answer:
            return Understood(self.text, self.reader, "answer", {"verdict": self.answer})
        if not call:
            return Understood(
                self.text, self.reader, unused=self.text.split() if self.reader == "none" else ()
            )
        values = {slot: words.replace(AMENDMENT, " + ") for slot, words in call.words.items()}
        unused = [word for stretch in call.unused for word in stretch.split()]
        return Understood(self.text, self.reader, call.intent, values, unused)

    def outcome(self) -> list[str]:
        """What would come of it, for a dry run."""
        if self.plan is None:
            return []
        steps = [
            f"would {step.summary}" + f', after asking "{step.question}"' * bool(step.question)
            for step in self.plan.steps
        ]
        said = [f'would say "{self.plan.say}"'] if self.plan.say and not self.plan.move else []
        said += ["would look it up"] * self.plan.looks_up
        return [*said, *steps, *([f'would ask "{self.plan.ask.text}"'] if self.plan.ask else [])]
