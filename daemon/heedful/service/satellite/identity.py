"""What Home Assistant knows the speaker by: its names, a made-up hardware address, and the key."""

import base64
import hashlib
import os
import re
import secrets
import socket
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from heedful.config.places import state_directory
from heedful.config.secrets import read_secret
from heedful.config.settings import Settings
from heedful.errors import ConfigError
from heedful.store.files import create_private

KEY_FILE = "satellite.key"
_KEY_BYTES = 32


@dataclass(frozen=True)
class Identity:
    name: str  # fit for a host name
    friendly_name: str
    mac: str  # 12 hex digits


def identify(settings: Settings) -> Identity:
    """The address comes from the machine's id, so it stays the same over a new name, key or network card."""
    machine = socket.gethostname().encode()
    with suppress(OSError):
        machine = Path("/etc/machine-id").read_bytes() or machine
    port = settings.satellite.address().port
    mac = "02" + hashlib.sha256(b"heedful satellite %d " % port + machine).hexdigest()[:10]
    friendly_name = (settings.satellite.name.strip() or settings.mqtt.name.strip() or socket.gethostname())[
        :50
    ]
    slug = re.sub("[^a-z0-9]+", "-", friendly_name.lower())[:24].strip("-")
    return Identity(f"{slug or 'heedful'}-{mac[-6:]}", friendly_name, mac)


def encryption_key(settings: Settings) -> bytes:
    """The owner's, or else one that is made on first use."""
    written = read_secret("satellite.key_file", settings.satellite.key_file) or _own_key()
    with suppress(ValueError):
        # Home Assistant tries a key of zeros on every device that it finds.
        if len(key := base64.b64decode(written, validate=True)) == _KEY_BYTES and any(key):
            return key
    raise ConfigError(
        "satellite.key_file: must hold 32 random bytes in base64; try `openssl rand -base64 32`"
    )


def _own_key() -> str:
    path = state_directory() / KEY_FILE
    try:
        if not path.exists():
            create_private(draft := path.with_suffix(f".{os.getpid()}"))
            with draft.open("wb") as file:
                file.write(base64.b64encode(secrets.token_bytes(_KEY_BYTES)))
                file.flush()
                os.fsync(file.fileno())
            with suppress(FileExistsError):  # the daemon and `heedful pair` may both be at it
                path.hardlink_to(draft)
            draft.unlink()
        return path.read_text().strip()
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}; mend that, or set satellite.key_file") from error
