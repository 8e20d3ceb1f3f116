"""What a skill is made of. This is all that a skill of your own needs to import."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any, TypeVar

from heedful.clock import Clock
from heedful.config.settings import Settings
from heedful.languages import current, say, words_of
from heedful.languages.values import SlotType
from heedful.media.jukebox import Jukebox
from heedful.replies import phrasing
from heedful.replies.matching.matcher import Manner
from heedful.replies.matching.templates import Template, TemplateError, compile_template
from heedful.replies.plan import ActionFailed, ActionInDoubt, Ask, Plan, Result, Step
from heedful.store.recent import Recent
from heedful.store.records import Entry
from heedful.store.store import Store

__all__ = ["ActionFailed", "ActionInDoubt", "Ask", "Context", "Plan", "Result", "Skill", "Step"]

RECENT_TURNS = 40


@dataclass(frozen=True)
class Context:
    store: Store
    clock: Clock
    settings: Settings
    skills: Sequence["Skill"]
    text: str = ""  # the request, as it was said
    addressed: bool = True  # false if it may be side talk
    jukebox: Jukebox | None = None  # only in the running daemon
    may_look_up: bool = False  # true only after `Plan(looks_up=True)`, and never in a dry run

    @property
    def now(self) -> datetime:
        return self.clock.now()

    @property
    def recent(self) -> Recent:
        return Recent(self.store.memory, self.clock)

    @property
    def history(self) -> list[Entry]:
        """The latest turns, oldest first."""
        return self.store.history.recent(RECENT_TURNS)

    def heard(self, phrase: str) -> bool:
        """Whether the user has lately heard the speaker say this, rather than cut in before it."""
        wanted = f" {' '.join(words_of(phrase))} "
        replies = (entry.turn.text for entry in self.history if entry.turn.role == "assistant")
        return any(wanted in f" {' '.join(words_of(reply))} " for reply in replies)

    def says(self, cue: str, text: str | None = None) -> bool:
        """Whether the request, or else `text`, has a turn of phrase that the language lists as this cue."""
        return current().requests.has_cue(cue, words_of(self.text if text is None else text))

    def add_to_list(self, name: str, items: Sequence[str]) -> Step:
        """A step for the intent to return. The list is made if there is none."""
        title = phrasing.list_title(name)
        return Step(
            "list.add",
            say("list.add", items=phrasing.listing(items), list=title),
            name,
            {"texts": list(items)},
        )

    def start_timer(self, seconds: float, name: str = "") -> Step:
        """A step for the intent to return."""
        title = say("timer.named", name=name) if name else say("timer.title")
        summary = say("timer.start", title=title, length=phrasing.length(seconds))
        return Step("timer.start", summary, name, {"seconds": seconds})

    def recall(self, key: str, default: Any = None) -> Any:
        return self.store.memory.get(key, default)

    def remember(self, key: str, value: Any) -> None:
        """Keep anything fit for JSON across restarts. None removes it."""
        self.store.memory.put(key, value)


Answer = str | Step | Ask | Plan | None
"""None means "not mine after all", and the words go to the next intent or fallback."""

Handler = TypeVar("Handler", bound=Callable[..., Answer])
Performer = TypeVar("Performer", bound=Callable[[Context, Step], Result | str | None])


@dataclass(frozen=True, eq=False)
class Intent:
    name: str
    skill: "Skill"
    handler: Callable[..., Answer]
    templates: tuple[Template, ...]
    slots: Mapping[str, SlotType]
    asks: Mapping[str, str]
    manner: Manner
    in_context: bool
    description: str
    gists: tuple[Template, ...] = ()
    values: tuple[Template, ...] = ()  # where its values stand in a wording that the learned reader took

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset().union(*(each.words for each in (*self.templates, *self.gists, *self.values)))


@dataclass(eq=False)
class Skill:
    name: str
    summary: str = ""  # completes "I can ..." in the answer to "what can you do?"
    # In a sentence with one of these, a word or two that no template expects does no harm.
    keywords: Sequence[str] = ()
    rules: Mapping[str, str] = field(default_factory=dict)  # what <name> stands for in its templates
    slot_types: Mapping[str, SlotType] = field(default_factory=dict)
    subject: str = ""  # what "it" stands for just after one of its intents: "timer"
    intents: list[Intent] = field(default_factory=list, init=False)
    actions: dict[str, Callable[[Context, Step], Result | str | None]] = field(
        default_factory=dict, init=False
    )

    quotes: bool = False  # it reads out other people's text, which the LLM must not be shown
    wordings: Mapping[str, Any] = field(default_factory=dict, init=False)  # a built-in one's, by intent

    def __post_init__(self) -> None:
        self._language = current()
        self._declared: list[Callable[[Skill], object]] = []  # each adds one of its intents to a skill
        self.slot_types = {**current().slot_types, **self.slot_types}

    @staticmethod
    def from_language(name: str) -> "Skill":
        """A built-in skill, whose intents take their sentences and questions from the language in force."""
        language = current()
        wordings = language.requests.of_skill(name)
        skill = Skill(
            name,
            say(f"{name}.summary") if f"{name}.summary" in language.replies.sentences else "",
            wordings.get("keywords", ()),
            {**language.requests.rules, **wordings.get("rules", {})},
            language.own_slot_types.get(name, {}),
            wordings.get("subject", ""),
        )
        skill.wordings = wordings
        return skill

    @property
    def built_in(self) -> bool:
        return bool(self.wordings)

    @property
    def is_translated(self) -> bool:
        """Whether it can be asked for in the language in force. An owner's skill always can."""
        return not self.built_in or current().requests.has_skill(self.name)

    def translated(self) -> "Skill":
        """The same skill in the language in force. An owner's keeps its sentences, but its numbers and times
        are read in that language."""
        if self.built_in:
            skill = Skill.from_language(self.name)
        elif self._language is current():
            return self
        else:
            given = self._language.slot_types
            own = {name: kind for name, kind in self.slot_types.items() if kind is not given.get(name)}
            skill = replace(self, slot_types=own)
        skill.actions, skill.quotes = self.actions, self.quotes
        for declare in self._declared:
            declare(skill)
        return skill

    def intent(
        self,
        *sentences: str,
        asks: Mapping[str, str] | None = None,
        manner: Manner = "command",
        in_context: bool = False,
        gists: Sequence[str] = (),
        needs: Sequence[str] = (),
    ) -> Callable[[Handler], Handler]:
        """The handler gets a `Context` and the filled slots by name. It changes nothing: steps do that.

        `asks` has the question for each slot that must be filled. `in_context` marks sentences so
        common that the handler will mostly return None. A docstring offers the intent to the LLM as a tool.
        `gists` are templates of only the telling words, for requests that fit no sentence of any intent.
        `needs` is a built-in skill's `asks`, whose questions are in the catalogue.
        """

        def register(handler: Handler) -> Handler:
            self._declared.append(
                lambda skill: skill.intent(
                    *sentences, asks=asks, manner=manner, in_context=in_context, gists=gists, needs=needs
                )(handler)
            )
            name = f"{self.name}_{handler.__name__}"
            if any(intent.name == name for intent in self.intents):
                name += f"_{len(self.intents)}"
            worded, rules = self.wordings.get(name, {}), tuple(self.rules.items())
            templates, sparse, values = (
                tuple(compile_template(text, rules) for text in texts)
                for texts in (sentences or worded.get("sentences", ()), gists, worded.get("values", ()))
            )
            questions = asks or {slot: say(f"{self.name}.ask_{slot}") for slot in needs}
            slots = dict.fromkeys(questions, self.slot_types["text"]) | self._slots(templates, sparse, values)
            about = inspect.getdoc(handler) or ""
            self.intents.append(
                Intent(
                    name,
                    self,
                    handler,
                    templates,
                    slots,
                    questions,
                    manner,
                    in_context,
                    about,
                    sparse,
                    values,
                )
            )
            return handler

        return register

    def _slots(self, *groups: Sequence[Template]) -> dict[str, SlotType]:
        slots: dict[str, SlotType] = {}
        for slot in (slot for templates in groups for template in templates for slot in template.slots):
            if slot.kind not in self.slot_types:
                raise TemplateError(
                    f"{{{slot.kind}}} is no kind of slot; use {', '.join(self.slot_types)}, as in"
                    f" {{text:{slot.name}}}"
                )
            slots.setdefault(slot.name, self.slot_types[slot.kind])
        return slots

    def action(self, *names: str) -> Callable[[Performer], Performer]:
        """The function performs the steps whose `action` is one of these, and returns what to say."""

        def register(performer: Performer) -> Performer:
            self.actions.update(dict.fromkeys(names, performer))
            return performer

        return register
