"""Paired phones, and the one-time secrets that pair them. Only hashes are kept."""

import hashlib
import secrets
from dataclasses import asdict, dataclass
from typing import Literal

from heedful.clock import Clock
from heedful.errors import HeedfulError
from heedful.store.store import Store

MAX_PHONES = 20
MAX_NAME_CHARS = 40
MAX_TRIES = 5
CODE_DIGITS = 6
VALID_S = {"link": 600.0, "code": 180.0}

Offer = Literal["link", "code"]


@dataclass(frozen=True)
class Phone:
    id: str
    name: str
    paired_at: float

    @property
    def channel(self) -> str:
        return f"phone:{self.id}"


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Phones:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._memory = store.memory
        self._transaction = store.database.transaction
        self._clock = clock

    def all(self) -> list[Phone]:
        return [Phone(**phone) for phone in self._memory.get("phones", {}).values()]

    def find(self, token: str) -> Phone | None:
        phone = self._memory.get("phones", {}).get(_hashed(token))
        return Phone(**phone) if phone else None

    def remove(self, phone_id: str) -> bool:
        with self._transaction():
            phones = self._memory.get("phones", {})
            kept = {token: phone for token, phone in phones.items() if phone["id"] != phone_id}
            self._memory.put("phones", kept)
        return len(kept) < len(phones)

    def offer(self, kind: Offer) -> str:
        """A secret that pairs one phone. It takes the place of the last of its kind."""
        code = f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}"
        secret = code if kind == "code" else secrets.token_urlsafe(16)
        until = self._clock.monotonic() + VALID_S[kind]
        offer = {"hash": _hashed(secret), "boot": self._clock.boot_id(), "until": until, "tries": 0}
        with self._transaction():
            self._memory.put(f"pairing.{kind}", offer)
        return secret

    def pair(self, kind: Offer, secret: str, name: str) -> tuple[Phone, str] | None:
        """The phone and its token, or None if the secret is wrong, used or stale."""
        key, clock = f"pairing.{kind}", self._clock
        offer = self._memory.get(key)
        if not offer or offer["boot"] != clock.boot_id() or offer["until"] < clock.monotonic():
            return None
        right = secrets.compare_digest(offer["hash"], _hashed(secret))
        if not right and kind == "link":  # too long to guess, so a stranger's tries need not spoil it
            return None
        with self._transaction():
            if self._memory.get(key) != offer:
                return None
            if not right:
                tries = offer["tries"] + 1
                self._memory.put(key, {**offer, "tries": tries} if tries < MAX_TRIES else None)
                return None
            phones = self._memory.get("phones", {})
            if len(phones) >= MAX_PHONES:
                raise HeedfulError(f"{MAX_PHONES} phones are paired already; remove one first")
            name = " ".join(name.split())[:MAX_NAME_CHARS] or "Phone"
            phone, token = Phone(secrets.token_hex(4), name, clock.now().timestamp()), secrets.token_urlsafe()
            self._memory.put("phones", {**phones, _hashed(token): asdict(phone)})
            self._memory.put(key, None)
        return phone, token
