"""Tokens, keys and passwords. They are read when needed and kept in no setting, so nothing can print them."""

import os
from pathlib import Path

from heedful.config.tables import read_text
from heedful.errors import ConfigError

MAX_SECRET_BYTES = 8192


def credential_name(setting: str) -> str:
    """The systemd credential that stands in for a setting: `llm.key_file` is `heedful.llm.key`."""
    return "heedful." + setting.removesuffix("_file")


def read_secret(setting: str, file: Path | None) -> str | None:
    """From the setting's file, else from systemd's credentials. None if there is neither."""
    if file is None:
        folder = os.environ.get("CREDENTIALS_DIRECTORY")
        file = Path(folder or "", credential_name(setting))
        if not folder or not os.access(file, os.F_OK):
            return None
    try:
        secret = read_text(file, MAX_SECRET_BYTES).strip()
    except ConfigError as error:
        # The path is left out: someone may have pasted the secret itself where its file's name belongs.
        raise ConfigError(f"{setting}: its file{str(error).removeprefix(f'{file}:')}") from None
    if not secret or not secret.isprintable():
        raise ConfigError(f"{setting}: its file must hold the secret alone, on one line")
    return secret
