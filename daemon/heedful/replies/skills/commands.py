"""The owner's `[[commands]]`: sentences that run a program."""

import re
import shutil
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from heedful.config.skills import Command
from heedful.errors import ConfigError
from heedful.languages import say
from heedful.languages.values import Duration
from heedful.replies.matching.templates import TemplateError
from heedful.replies.skill import Answer, Context, Skill, Step
from heedful.replies.skills.programs import run_program

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_MEANT_AS_SLOT = re.compile(r"(?<![$%])\{([^\W\d]\w*)\}")  # not a shell's ${HOME} or curl's %{http_code}
_SLOT_KINDS = ("text", "name", "number", "duration")


def command_skill(commands: tuple[Command, ...]) -> Skill:
    return _checked(commands).translated()


@lru_cache(maxsize=4)
def _checked(commands: tuple[Command, ...]) -> Skill:
    skill = Skill("command")
    for number, command in enumerate(commands, 1):
        try:
            _add_intent(skill, command)
        except TemplateError as error:
            raise ConfigError(f"commands[{number}].sentences: {error}") from error
    skill.action("command.run")(_run)
    return skill


def command_doubts(commands: tuple[Command, ...]) -> Iterator[str]:
    """What is well formed but probably not what the owner meant."""
    intents = command_skill(commands).intents
    for number, (command, intent) in enumerate(zip(commands, intents, strict=True), 1):
        if not shutil.which(command.program):
            yield f"commands[{number}].run: {command.program} is missing or not executable"
        texts = {"run": " ".join(command.run), "name": command.name, "reply": command.reply}
        for key, text in {**texts, "confirm": str(command.confirm)}.items():
            known = [*intent.slots, *["output"] * (key == "reply")]
            for name in dict.fromkeys(_MEANT_AS_SLOT.findall(text)):
                # Where there is no slot to misspell, braces are the program's own, as in awk's {print}.
                if name not in known and (key != "run" or known or name in _SLOT_KINDS):
                    choices = ", ".join(f"{{{slot}}}" for slot in known) or "none"
                    yield f"commands[{number}].{key}: nothing fills {{{name}}}; it can use {choices}"


def _add_intent(skill: Skill, command: Command) -> None:
    @skill.intent(*command.sentences, manner="careful")
    def run(context: Context, /, **values: Any) -> Answer:
        texts = dict.fromkeys(slots, "") | {slot: _as_argument(value) for slot, value in values.items()}
        summary = _fill(command.name, texts) or say(
            "command.run", words=context.text.strip(" .?!。？！") or command.run[0]
        )
        question = (
            _fill(command.confirm, texts)
            if isinstance(command.confirm, str)
            else say("confirm.shall_i", step=summary)
        )
        arguments = {
            "run": [command.program, *(_fill(argument, texts) for argument in command.run[1:])],
            "reply": command.reply or say("talk.done"),
            "values": texts,
            "timeout_s": command.timeout_s,
        }
        return Step(
            "command.run",
            summary,
            command.name or command.run[0],
            arguments,
            question if command.confirm else "",
        )

    slots = skill.intents[-1].slots
    if any(slot.kind == "when" for template in skill.intents[-1].templates for slot in template.slots):
        raise TemplateError("a command can take {text}, {name}, {number} and {duration}, but not {when}")


def _run(context: Context, step: Step) -> str:
    output = run_program(step.arguments["run"], step.arguments["timeout_s"], step.summary)
    return _fill(step.arguments["reply"], {**step.arguments["values"], "output": output}) or say("talk.done")


def _as_argument(value: Any) -> str:
    if isinstance(value, str):
        return value.lstrip("- ")  # dictated words must not turn into an option
    return f"{value.seconds if isinstance(value, Duration) else value:.15g}"


def _fill(template: str, texts: Mapping[str, str]) -> str:
    return _PLACEHOLDER.sub(lambda found: texts.get(found[1], found[0]), template)
