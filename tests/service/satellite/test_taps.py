from contextlib import closing

import pytest

from heedful.conversation.exchange import Request
from heedful.replies.contract import Cancellation
from heedful.service.satellite.taps import Taps
from tests.replies.talking import Talk


@pytest.mark.parametrize(
    ("text", "is_command"),
    [
        ("what time is it", True),
        ("note that the key is under the pot", True),
        ("play some jazz", True),
        ("yes", False),
        ("twenty one degrees", False),
        ("let him in", False),
    ],
)
def test_a_command_of_the_speakers_own_is_told_from_an_answer(tmp_path, text, is_command):
    taps, told = Taps(), []
    taps.questions["asked"] = lambda request, is_command: told.append(is_command) or True
    with closing(Talk(tmp_path).responder) as responder:
        list(taps.on_responder(responder).respond(Request(text, question="asked"), Cancellation()))
    assert told == [is_command]
