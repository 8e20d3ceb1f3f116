"""Finds what would stop the daemon in settings that are well formed, with no model, store or server."""

import fnmatch
import os
import re

from heedful.config.settings import Settings, naming_language
from heedful.config.tables import closest
from heedful.errors import ConfigError, HeedfulError
from heedful.models.catalogue import catalogue
from heedful.replies.integrations import open_integrations
from heedful.replies.repertoire.loading import load_skills
from heedful.replies.skills import BUILT_IN
from heedful.replies.skills.commands import command_doubts, command_skill

# The targets of other actions are the user's own words.
_ONLY_TARGETS = {
    "bin.empty": "bin",
    "history.forget": "history",
    "microphone.mute": "microphone",
    "microphone.unmute": "microphone",
    "note.add": "notes",
    "note.delete": "notes",
    "phone.pair": "phone",
    "rate.set": "rate",
    "system.reboot": "speaker",
    "system.shutdown": "speaker",
    "volume.set": "volume",
}


def check_settings(settings: Settings) -> list[str]:
    """Raises for a fault, and gives what is merely doubtful."""
    for own in settings.each_language():
        with naming_language(settings, own):
            _check_models(own)
    actions = _actions(settings)
    doubts = list(command_doubts(settings.commands))
    for pattern in settings.skills.confirm:
        if flaw := _why_idle(pattern.casefold(), actions, settings):
            doubts.append(f"skills.confirm: {pattern!r} {flaw}")
    return doubts


def _check_models(settings: Settings) -> None:
    voice = settings.voice
    voices = [name for name, model in catalogue().items() if model.job == "voice"]
    if voice.model and not voice.file and voice.model not in voices:
        raise ConfigError(
            f"voice.model: {voice.model!r} is not a voice of the catalogue; use one of {', '.join(voices)}, "
            "or name another's .onnx file in voice.file"
        )
    for key, path in (("voice.file", voice.file), ("hearing.vosk_model", settings.hearing.vosk_model)):
        if path and not os.access(path, os.R_OK):
            # Not a ConfigError: the service tries again, and the disk that holds it may yet be mounted.
            raise HeedfulError(f"{key}: {path} is missing or cannot be read")


def _why_idle(pattern: str, actions: list[str], settings: Settings) -> str:
    """Why a pattern can never match, if it cannot."""
    named, colon, target = pattern.partition(":")
    if not (fitting := fnmatch.filter(actions, named)):
        return f"fits no action, so it guards nothing; the closest is {closest(pattern, actions)}"
    if not colon:
        return ""
    idle = "fits no target, so it guards nothing"
    if target != target.strip():
        return f"{idle}; remove the space"
    if all(action.startswith("list.") for action in fitting) and re.search("^(the|my) | list$", target):
        return f'{idle}; name the list alone, as in "{named}:shopping"'
    commands = [(command.name or command.run[0]).casefold() for command in settings.commands]
    known = {"command.run": commands, **{name: [its] for name, its in _ONLY_TARGETS.items()}}
    choices = [known.get(action) for action in fitting]
    targets = sorted({each for choice in choices for each in choice or ()})
    if None in choices or fnmatch.filter(targets, target):
        return ""
    return f"{idle}; its targets are {', '.join(map(repr, targets)) or 'none'}"


def _actions(settings: Settings) -> list[str]:
    skills = [command_skill(settings.commands), *load_skills(settings.skills.folders), *BUILT_IN]
    integrations = open_integrations(settings)
    for fallback in integrations.fallbacks:
        fallback.close()
    names = [*integrations.actions, *(name for skill in skills for name in skill.actions)]
    return [name.casefold() for name in names if not name.startswith("undo.")]  # those are never asked about
