"""A listening port on a thread of its own, with the limits that keep any crowd from disturbing the sound."""

import asyncio
import logging
import socket
import threading
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from heedful.errors import ConfigError
from heedful.network import Address
from heedful.thread_names import named

log = logging.getLogger(__name__)

T = TypeVar("T")
STRANGER_S = 10.0  # how long a connection may stay without showing that it is paired
_ACCEPTS_A_SECOND = 100
STRANGERS_A_SECOND = 4  # from one address: connections that never show it
_STRANGERS_AT_ONCE = 64  # the page is a dozen files, each on a connection of its own
_CLOSE_S = 3.0


@dataclass
class _Guest:
    host: str
    deadline: asyncio.TimerHandle


class Doorway:
    """`serve` is given each accepted socket, and it or its transport must close that."""

    def __init__(self, name: str, address: Address, limit: int, limit_a_host: int) -> None:
        family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
        try:
            self._listener = socket.create_server(
                (address.host, address.port), family=family, dualstack_ipv6=address.host == "::"
            )
        except OSError as error:
            raise ConfigError(f"{name}.listen: cannot listen at {address} ({error.strerror})") from error
        self._listener.setblocking(False)
        self._limit, self._limit_a_host = limit, limit_a_host
        self._guests: dict[socket.socket, _Guest] = {}
        self._paid_off: dict[str, float] = {}  # by host: when its strangers so far no longer count
        self._tasks: set[asyncio.Task[Any]] = set()
        self.loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self.loop.run_forever, name=name, daemon=True)
        with named(name):
            self._thread.start()

    def open(self, serve: Callable[[socket.socket], Coroutine[Any, Any, None]], refusal: bytes = b"") -> None:
        self.soon(lambda: self.spawn(self._accept(serve, refusal)))

    def run(self, work: Coroutine[Any, Any, T], timeout_s: float | None = None) -> T:
        """From another thread, which waits."""
        return asyncio.run_coroutine_threadsafe(work, self.loop).result(timeout_s)

    def soon(self, call: Callable[[], object]) -> None:
        """From any thread, and harmless after `close`."""
        with suppress(RuntimeError):
            self.loop.call_soon_threadsafe(call)

    def spawn(self, work: Coroutine[Any, Any, T]) -> "asyncio.Task[T]":
        """It is cancelled at `close`."""
        task = self.loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)
        return task

    def vouch_for(self, descriptor: int) -> None:
        """That connection may stay."""
        for client, guest in self._guests.items():
            if client.fileno() == descriptor and not guest.deadline.cancelled():
                guest.deadline.cancel()
                if guest.host in self._paid_off:
                    self._paid_off[guest.host] -= 1 / STRANGERS_A_SECOND

    def close(self, farewell: Coroutine[Any, Any, None]) -> None:
        with suppress(TimeoutError):
            self.run(farewell, _CLOSE_S)
        with suppress(TimeoutError):
            self.run(self._empty(), _CLOSE_S)
        self.loop.call_soon_threadsafe(self.loop.stop)
        self._thread.join(_CLOSE_S)
        self._listener.close()
        if not self._thread.is_alive():
            self.loop.close()

    async def _empty(self) -> None:
        for client in self._guests:
            _hang_up(client)
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _reap(self, task: "asyncio.Task[Any]") -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("%s: a task failed", self._thread.name, exc_info=error)

    async def _accept(
        self, serve: Callable[[socket.socket], Coroutine[Any, Any, None]], refusal: bytes
    ) -> None:
        while True:
            # Parsing holds the interpreter's lock, which capture needs too.
            await asyncio.sleep(1 / _ACCEPTS_A_SECOND)
            try:
                client, (host, *_) = await self.loop.sock_accept(self._listener)
            except OSError:
                continue
            if not self._has_room_for(host):
                with client, suppress(OSError):
                    client.send(refusal)
                    client.recv(65_536)  # unread bytes would turn the close into a reset
                continue
            client.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            self._guests[client] = _Guest(host, self.loop.call_later(STRANGER_S, _hang_up, client))
            self.spawn(serve(client))

    def _has_room_for(self, host: str) -> bool:
        """Turning a connection away costs far less than reading what it sends."""
        now = self.loop.time()
        paid_off = max(now, self._paid_off.get(host, now)) + 1 / STRANGERS_A_SECOND
        if paid_off - now > _STRANGERS_AT_ONCE / STRANGERS_A_SECOND:
            return False
        self._guests = {other: guest for other, guest in self._guests.items() if other.fileno() >= 0}
        hosts = [guest.host for guest in self._guests.values()]
        if len(hosts) >= self._limit or hosts.count(host) >= self._limit_a_host:
            return False
        self._paid_off = {other: at for other, at in self._paid_off.items() if at > now} | {host: paid_off}
        return True


def _hang_up(client: socket.socket) -> None:
    with suppress(OSError):
        client.shutdown(socket.SHUT_RDWR)


def reachable_host(address: Address) -> str:
    """What another device should connect to. The name is the one that a Pi announces by mDNS."""
    return f"{socket.gethostname().partition('.')[0]}.local" if is_everywhere(address) else address.host


def is_everywhere(address: Address) -> bool:
    return address.host in ("0.0.0.0", "::")
