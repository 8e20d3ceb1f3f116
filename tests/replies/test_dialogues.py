"""Short conversations and their last replies, from `dialogues/`. It is 1 PM on Wednesday 10 March 2027.

A line is what is typed, with bars between the turns, then `=>` and the reply. A file named `zh.txt` is in
that language, and so on.
"""

from datetime import datetime
from pathlib import Path

import pytest

from heedful.config.settings import Settings
from tests.replies.talking import LONDON, HandClock, Talk

FILES = sorted(Path(__file__).with_name("dialogues").glob("*.txt"))
LINES = [
    (path.stem if len(path.stem) == 2 else "en", *line.split(" => "))
    for path in FILES
    for line in path.read_text("utf-8").splitlines()
    if line and line[0] != "#"
]


@pytest.mark.parametrize(("language", "said", "reply"), LINES, ids=lambda text: text[:60])
def test_the_last_reply(tmp_path, language, said, reply):
    talk = Talk(tmp_path, Settings(language), HandClock(datetime(2027, 3, 10, 13, 0, tzinfo=LONDON)))
    *_, last = map(talk.type, said.split(" | "))
    talk.responder.close()
    assert last == reply
