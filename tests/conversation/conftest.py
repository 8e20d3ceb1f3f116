import pytest

from tests.conversation.world import World


@pytest.fixture
def world():
    return World()
