import os
import time
from types import SimpleNamespace

import pytest

from heedful.conversation.exchange import Announcement
from heedful.errors import HeedfulError
from heedful.service.backlog import FILE_NAME, STALE_S, Backlog


class Queue:
    """What the backlog uses of the running speaker."""

    def __init__(self, *waiting, room=20):
        self.waiting, self.room = list(waiting), room
        self.speaker = SimpleNamespace(state=SimpleNamespace(announcements=self.waiting))

    def say(self, text):
        if len(self.waiting) >= self.room:
            raise HeedfulError("too many")
        self.waiting.append(Announcement(text))


def after_a_start(folder):
    Backlog(folder).tend(queue := Queue())
    return [announcement.text for announcement in queue.waiting]


def test_only_what_still_waits_and_is_not_in_the_store_is_kept(tmp_path):
    backlog, queue = Backlog(tmp_path), Queue(Announcement("Ring.", "timer-1"), Announcement("Dinner."))
    backlog.tend(queue)
    assert after_a_start(tmp_path) == ["Dinner."]
    assert (tmp_path / FILE_NAME).stat().st_mode & 0o077 == 0
    queue.waiting.pop()
    backlog.tend(queue)
    assert not (tmp_path / FILE_NAME).exists()


def test_a_reload_needs_no_disk_and_waits_for_room(tmp_path):
    (tmp_path / "file").touch()
    backlog, queue = Backlog(tmp_path / "file/state"), Queue(room=1)
    backlog.take_back(Queue(Announcement("One."), Announcement("Two.")))
    for text in ("One.", "Two."):
        backlog.tend(queue)
        assert (queue.waiting.pop().text, queue.waiting) == (text, [])


def test_old_news_is_dropped_with_a_warning(tmp_path, caplog):
    Backlog(tmp_path).take_back(Queue(Announcement("Dinner.")))
    os.utime(tmp_path / FILE_NAME, (0, time.time() - STALE_S - 60))
    assert after_a_start(tmp_path) == []
    assert "dropping 1" in caplog.text


@pytest.mark.parametrize("content", [b"", b"\xff", b"5", b"[5]", b'[""]'])
def test_a_damaged_file_costs_only_a_warning(tmp_path, caplog, content):
    (tmp_path / FILE_NAME).write_bytes(content)
    assert after_a_start(tmp_path) == []
    assert "cannot be read" in caplog.text


def test_an_announcement_keeps_its_language(tmp_path):
    waiting = [Announcement("밥 먹자.", language="ko"), Announcement("Dinner.")]
    Backlog(tmp_path).take_back(Queue(*waiting))
    queue = Queue()
    queue.announce = queue.waiting.append
    Backlog(tmp_path).tend(queue)
    assert queue.waiting == waiting
