from contextlib import ExitStack
from unittest import mock

import pytest

from heedful.config.hearing import WakeSettings
from heedful.config.places import state_directory
from heedful.config.reach import WebSettings
from heedful.config.settings import Settings
from heedful.replies.responder import open_responder
from heedful.service.commands import Commands
from heedful.service.diary import Diary
from heedful.service.live import Live
from heedful.service.web.server import WebServer
from heedful.store.phones import Phones
from heedful.system_clock import SystemClock
from tests.fakes.servers import free_port
from tests.rig.phone import Client


class Site:
    """The real server, store and responder, with no sound."""

    def __init__(self, stack, language="en", also=None, **web):
        self.port, self.changes = free_port(), []
        wake = WakeSettings(languages={"computer": also} if also else {})
        settings = Settings(language, wake=wake, web=WebSettings(f"127.0.0.1:{self.port}", **web))
        responder = open_responder(settings, state_directory(), SystemClock())
        self.live = Live(settings, mock.Mock(), mock.Mock(), responder)
        stack.callback(self.live.close)
        self.phones = Phones(self.live.store, SystemClock())
        commands = Commands(self.live, Diary(), dict)
        stack.callback(WebServer(self.live, commands, settings, self.changes.append).close)

    def stranger(self):
        return Client(self.port)

    def phone(self):
        return self.stranger().pair(link=self.phones.offer("link"))


@pytest.fixture
def open_site():
    with ExitStack() as stack:
        yield lambda **web: Site(stack, **web)


@pytest.fixture
def site(open_site):
    return open_site(names=("kitchen.home.arpa",))


@pytest.fixture
def phone(site):
    return site.phone()
