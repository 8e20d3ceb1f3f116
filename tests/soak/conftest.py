import pytest

from heedful.bench.speed.requests import REQUESTS, say
from heedful.config.settings import Settings
from heedful.models.catalogue import SCENE_VOICE
from heedful.speaking.piper_voice import load_voice
from tests.rig.virtual_card import VirtualCard


@pytest.fixture(scope="module")
def lines():
    """For each turn of a round: the request, and what interrupts its answer."""
    voice = load_voice(Settings(), SCENE_VOICE, steady=True)
    interruptions = [say(voice, "Stop."), say(voice, "Wait, what day is it?")]
    return [say(voice, request, "hey jarvis") for request in REQUESTS], interruptions


@pytest.fixture
def card(monkeypatch):
    with VirtualCard() as card:
        for name, value in card.environment.items():
            monkeypatch.setenv(name, value)
        yield card
