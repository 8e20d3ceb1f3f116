"""Finds what would stop the daemon in settings that are well formed, with no model, store or server."""

import fnmatch
import os

from heedful.config.settings import Settings
from heedful.config.tables import closest
from heedful.errors import ConfigError, HeedfulError
from heedful.models.catalogue import catalogue
from heedful.replies.integrations import open_integrations
from heedful.replies.repertoire.loading import load_skills
from heedful.replies.skills import BUILT_IN
from heedful.replies.skills.commands import command_doubts, command_skill


def check_settings(settings: Settings) -> list[str]:
    """Raises for a fault, and gives what is merely doubtful."""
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

    actions = _actions(settings)
    return [*command_doubts(settings.commands)] + [
        f"skills.confirm: {pattern!r} fits no action, so it guards nothing; the closest is "
        f"{closest(pattern, actions)}"
        for pattern in settings.skills.confirm
        if not fnmatch.filter(actions, pattern.casefold().partition(":")[0])
    ]


def _actions(settings: Settings) -> list[str]:
    skills = [command_skill(settings.commands), *load_skills(settings.skills.folders), *BUILT_IN]
    integrations = open_integrations(settings)
    for fallback in integrations.fallbacks:
        fallback.close()
    names = [*integrations.actions, *(name for skill in skills for name in skill.actions)]
    return [name.casefold() for name in names]
