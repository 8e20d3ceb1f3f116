"""The ESPHome API's encrypted framing, from the device's side. There is no plain-text mode."""

import asyncio
import struct
from typing import Any

from cryptography.exceptions import InvalidTag
from google.protobuf.message import DecodeError  # type: ignore[import-untyped]
from noise.connection import NoiseConnection
from noise.exceptions import NoiseHandshakeError, NoiseInvalidMessage, NoiseValueError

from heedful.service.satellite.identity import Identity
from heedful.service.satellite.messages import BY_ID

_IDS = {kind: number for number, kind in BY_ID.items()}
_NOISE_FAULTS = (InvalidTag, NoiseHandshakeError, NoiseInvalidMessage, NoiseValueError, ValueError)
_MAX_UNSENT_BYTES = 2_000_000


class Wire:
    """Its methods raise `OSError` or `EOFError` when the connection is over."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._noise = NoiseConnection.from_name(b"Noise_NNpsk0_25519_ChaChaPoly_SHA256")

    async def greet(self, identity: Identity, key: bytes) -> None:
        self._noise.set_as_responder()
        self._noise.set_psks(key)
        opening = await self._read_frame()
        self._noise.set_prologue(b"NoiseAPIInit" + struct.pack(">H", len(opening)) + opening)
        self._noise.start_handshake()
        self._write_frame(f"\1{identity.name}\0{identity.mac}\0".encode())
        try:
            self._noise.read_message((await self._read_frame())[1:])
        except _NOISE_FAULTS:
            self._write_frame(b"\1Handshake MAC failure")  # these very words make it ask for the key
            raise ConnectionError("wrong key") from None
        self._write_frame(b"\0" + self._noise.write_message())

    async def receive(self) -> Any:
        """A message, or None for a kind that is unknown here."""
        try:
            plain = self._noise.decrypt(await self._read_frame())
            kind = BY_ID.get(int.from_bytes(plain[:2]))
            return kind.FromString(plain[4:]) if kind else None
        except (*_NOISE_FAULTS, DecodeError):
            raise ConnectionError("a damaged message") from None

    def send(self, message: Any) -> None:
        """Never waits. A peer that does not read is dropped."""
        body = message.SerializeToString()
        self._write_frame(self._noise.encrypt(struct.pack(">HH", _IDS[type(message)], len(body)) + body))
        if self._writer.transport.get_write_buffer_size() > _MAX_UNSENT_BYTES:
            self._writer.transport.abort()

    async def _read_frame(self) -> bytes:
        marker, length = struct.unpack(">BH", await self._reader.readexactly(3))
        if marker != 1:
            self._write_frame(b"\1Bad indicator byte")  # any such frame tells it that a key is needed
            raise ConnectionError("not encrypted")
        return await self._reader.readexactly(length)

    def _write_frame(self, body: bytes) -> None:
        if not self._writer.is_closing():
            self._writer.write(struct.pack(">BH", 1, len(body)) + body)
