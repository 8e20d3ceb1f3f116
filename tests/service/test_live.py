from unittest import mock

import pytest

from heedful.config.settings import Settings
from heedful.conversation.announcing import MAX_WAITING
from heedful.errors import HeedfulError
from heedful.service.live import Live


def test_a_burst_of_announcements_is_refused_at_the_limit_before_the_core_has_seen_any():
    live = Live(Settings(), mock.Mock(), mock.Mock(), mock.Mock(**{"poll.return_value": []}))
    for number in range(MAX_WAITING):
        live.say(f"Number {number}.")
    with pytest.raises(HeedfulError, match="waiting already"):
        live.say("One too many.")
    live.close()
