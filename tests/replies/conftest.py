import pytest

from tests.replies.talking import Talk


@pytest.fixture
def talk(tmp_path):
    talk = Talk(tmp_path / "state")
    talk.wait(0)
    yield talk
    talk.responder.close()
