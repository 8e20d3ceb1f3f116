import queue
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from heedful.conversation.events import Frame, Pressed
from heedful.service.inbox import Inbox


def test_an_entry_that_wakes_nobody_still_comes_before_the_next():
    inbox = Inbox(8)
    with ThreadPoolExecutor(1) as core:
        first = core.submit(inbox.take, 60)
        assert not wait([first], 0.05).done
        inbox.put([Frame(1.0)], wake=False)
        inbox.put([Pressed()])
        assert first.result(30) == [Frame(1.0)]
    assert [inbox.take(0), inbox.take(0)] == [[Pressed()], ()]


def test_when_full_it_refuses_those_who_cannot_wait_and_lets_the_others_in_later():
    inbox = Inbox(1)
    inbox.put([Frame(1.0)])
    with pytest.raises(queue.Full):
        inbox.put([Frame(2.0)], 0)
    with ThreadPoolExecutor(1) as worker:
        posted = worker.submit(inbox.put, [Pressed()], 60)
        assert inbox.take(0) == [Frame(1.0)]
        posted.result(30)
    assert inbox.take(0) == [Pressed()]
