from unittest import mock

import numpy as np
import pytest

from heedful.service import music


@pytest.mark.parametrize(
    ("text", "rival", "command"),
    [("Quiet her.", "Quieter.", "quieter"), ("Don't stop.", "Stop.", None), ("Full stop.", "Stop.", None)],
)
def test_a_rival_may_join_two_words_but_never_drops_one(monkeypatch, text, rival, command):
    recogniser = mock.Mock(**{"transcribe.return_value": text, "other_hearings.return_value": [(rival, 0.1)]})
    monkeypatch.setattr(music, "for_requests", lambda _: recogniser)
    assert music._command(mock.Mock(judge_sound=None), np.ones(100, np.float32), None) == command
