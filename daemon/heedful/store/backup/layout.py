"""What an archive holds. A member is named after the setting that points to it, and the archive has no paths
of its own, so a restore puts each file where the restored configuration will look for it."""

from dataclasses import fields, is_dataclass
from pathlib import Path

from heedful.config.settings import Settings

FORMAT = 1
MANIFEST = "manifest.json"
CONFIG = "heedful.toml"
MAX_FILES = 5000
MAX_FILES_BYTES = 100_000_000  # apart from the database
MAX_DATABASE_BYTES = 2_000_000_000
REPLACED = ".before-restore-"
_SECRETS = ("key_file", "token_file", "password_file")


def places(settings: Settings) -> dict[str, Path]:
    """Each file or folder by its name in an archive."""
    found = {f"words/{number}": path for number, path in enumerate(settings.conversation.words, 1)}
    for code, own in settings.languages.items():
        found |= {f"words/{code}-{number}": path for number, path in enumerate(own.words, 1)}
    for section in fields(settings):
        if is_dataclass(values := getattr(settings, section.name)):
            for key in (*_SECRETS, "ca_file", "certificate_file"):
                if path := getattr(values, key, None):
                    found[f"{'secrets' if key in _SECRETS else 'certificates'}/{section.name}.{key}"] = path
    for number, command in enumerate(settings.commands, 1):
        if "/" in command.run[0] and not command.run[0].startswith(("/", "~")):  # not the system's programs
            found[f"programs/{number}"] = command.folder / command.run[0]
    found |= {f"wake/{number}": path for number, path in enumerate(settings.wake.models.values(), 1)}
    return found | {f"skills/{number}": path for number, path in enumerate(settings.skills.folders, 1)}


def is_secret(name: str) -> bool:
    return name.startswith("secrets/")
