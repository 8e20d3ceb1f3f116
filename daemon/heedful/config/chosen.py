"""Everyday settings chosen on the page or in Home Assistant.

The service may not write its configuration, so they lie in the data folder. Each remembers what the
configuration said when it was chosen, and lapses once that is edited: the later change wins.
"""

import copy
import json
import logging
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from heedful.config.places import state_directory
from heedful.errors import ConfigError

log = logging.getLogger(__name__)

FILE_NAME = "chosen-settings.json"
EVERYDAY = (
    "wake.word",
    "language",
    "voice.model",
    "conversation.barge_in",
    "quiet_hours.start",
    "quiet_hours.end",
    "weather.place",
    "media.stations",
)
"""None of these runs a program, names a file or holds a secret."""

Table = dict[str, Any]


def chosen_path() -> Path:
    return state_directory() / FILE_NAME


def read_chosen(table: Table) -> dict[str, Any]:
    """Those that still stand over this configuration, by dotted key. None stands for the default."""
    try:
        saved = json.loads(chosen_path().read_bytes())
        return {
            key: choice["value"]
            for key, choice in saved.items()
            if key in EVERYDAY and choice["over"] == _written(table, key)
        }
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return {}
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        log.warning("%s cannot be read, so the configuration alone applies", chosen_path())
        return {}


def save_chosen(table: Table, chosen: Mapping[str, Any]) -> None:
    draft = chosen_path().with_suffix(".new")
    saved = {key: {"value": value, "over": _written(table, key)} for key, value in chosen.items()}
    try:
        with draft.open("w") as file:
            json.dump(saved, file, indent=2)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(chosen_path())
    except OSError as error:
        raise ConfigError(f"the settings cannot be saved ({error.strerror})") from error


def overlaid(table: Table, chosen: Mapping[str, Any]) -> Table:
    table = copy.deepcopy(table)
    for key, value in chosen.items():
        section, name = _find(table, key)
        section.pop(name, None)
        if value is not None:
            section[name] = value
    return table


def _written(table: Table, key: str) -> str:
    section, name = _find(copy.deepcopy(table), key)
    return repr(section.get(name))


def _find(table: Table, key: str) -> tuple[Table, str]:
    """A key's section, which is made if need be, and its name as that spells it."""
    first, _, rest = key.partition(".")
    name = next((name for name in table if name.lower().replace("-", "_") == first), first)
    return _find(table.setdefault(name, {}), rest) if rest else (table, name)
