"""The owner's `[[commands]]`: sentences that run a program."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from heedful.config.skills import Command
from heedful.errors import ConfigError
from heedful.replies.matching.durations import Duration
from heedful.replies.matching.templates import TemplateError
from heedful.replies.skill import Answer, Context, Skill, Step
from heedful.replies.skills.programs import run_program

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


@lru_cache(maxsize=4)
def command_skill(commands: tuple[Command, ...]) -> Skill:
    skill = Skill("command")
    for number, command in enumerate(commands, 1):
        try:
            _add_intent(skill, command)
        except TemplateError as error:
            raise ConfigError(f"commands[{number}].sentences: {error}") from error
    skill.action("command.run")(_run)
    return skill


def _add_intent(skill: Skill, command: Command) -> None:
    @skill.intent(*command.sentences, manner="careful")
    def run(context: Context, /, **values: Any) -> Answer:
        texts = dict.fromkeys(slots, "") | {slot: _as_argument(value) for slot, value in values.items()}
        summary = _fill(command.name, texts) or f'run "{context.text.strip(" .?!") or command.run[0]}"'
        question = (
            _fill(command.confirm, texts) if isinstance(command.confirm, str) else f"Shall I {summary}?"
        )
        arguments = {
            "run": [_fill(argument, texts) for argument in command.run],
            "reply": command.reply or "Done.",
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
    return _fill(step.arguments["reply"], {**step.arguments["values"], "output": output}) or "Done."


def _as_argument(value: Any) -> str:
    if isinstance(value, str):
        return value.lstrip("- ")  # dictated words must not turn into an option
    return f"{value.seconds if isinstance(value, Duration) else value:.15g}"


def _fill(template: str, texts: Mapping[str, str]) -> str:
    return _PLACEHOLDER.sub(lambda found: texts.get(found[1], found[0]), template)
