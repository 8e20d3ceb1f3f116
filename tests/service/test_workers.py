import logging
import queue
import threading
from unittest import mock

import pytest

from heedful.conversation import events
from heedful.conversation.actions import Prepare, Recognise, Synthesise, Write
from heedful.conversation.exchange import Request, Say
from heedful.conversation.notes import Note
from heedful.replies.contract import Cancellation
from heedful.service import jobs, threads
from heedful.service.diary import Diary
from heedful.service.scheduler import Costs, Scheduler

BROKEN = mock.Mock(**{f"{name}.side_effect": RuntimeError for name in ("handle", "speak", "respond", "poll")})


def written(responder, cancellation=None):
    return jobs.write(responder, Write(1, Request("hello")), "en", cancellation or Cancellation())


def test_work_that_raises_still_gives_the_event_that_the_core_waits_for():
    assert list(jobs.recognise(BROKEN, Recognise(4, 0, 1, True, True))) == [
        events.Transcript(4, 1, "", True, True)
    ]
    assert list(jobs.synthesise(BROKEN, Synthesise(2, "Hi.", 1), Cancellation())) == [
        events.SynthesisFailed(2)
    ]
    assert list(written(BROKEN)) == [events.Sentence(1, jobs.APOLOGY), events.Written(1)]


def endless():
    while True:
        yield Say("And another thing. ")


def test_cancelling_closes_an_endless_reply():
    outputs, cancellation = endless(), Cancellation()
    job = written(mock.Mock(**{"respond.return_value": outputs}), cancellation)
    next(job)
    cancellation.cancel()
    assert len(list(job)) <= 1
    assert outputs.gi_frame is None


def test_a_hung_worker_is_replaced(monkeypatch):
    monkeypatch.setattr(threads, "HUNG_S", -1)
    results, stuck, release = queue.Queue(), threading.Event(), threading.Event()

    def hang():
        stuck.set()
        release.wait()
        yield from ()

    runner = threads.Threads(results.put)
    runner.submit("synthesis", hang())
    runner.submit("synthesis", iter([events.Woke()]))
    assert stuck.wait(30)
    runner.replace_hung()
    assert results.get(timeout=30) == events.Woke()
    release.set()
    assert runner.close(30)


def test_the_scheduler_charges_each_lane_its_own_time():
    scheduler = Scheduler(Costs(factor=2, fixed_s={"synthesis": 0.5, "recogniser": 0.05}))
    for lane, name in [("synthesis", "first"), ("synthesis", "second"), ("recogniser", "heard")]:
        scheduler.submit(lane, iter([name]))
    ready = {
        name: n / 100 for n in range(300) for name in iter(lambda n=n: scheduler.next_event(n / 100), None)
    }
    assert ready == pytest.approx({"heard": 0.1, "first": 1.0, "second": 2.0})


def test_the_log_never_has_what_was_said(caplog):
    diary = Diary()
    with caplog.at_level(logging.DEBUG):
        diary.add(Note(1, "request", {"text": "my secret", "utterance": 3}))
        diary.add(Note(2, "stopped", {"reason": "take", "words": [("secret", 0, 1)]}))
    assert caplog.messages == ["request utterance=3", "stopped reason=take"]
    assert diary.recent()[0]["text"] == "my secret"
    diary.erase()
    assert diary.recent() == []


@pytest.mark.parametrize(("wanted", "made"), [("It is noon.", 1), ("It is late.", 2)])
def test_a_prepared_opening_is_used_only_for_the_same_words(wanted, made):
    voice, scheduler = mock.Mock(), Scheduler(Costs())
    voice.speak_promptly.side_effect = lambda text, rate: iter([mock.Mock(rest=text), mock.Mock(rest="")])
    openings = jobs.Openings(
        voice, mock.Mock(**{"rehearse.return_value": "It is noon. Go."}), scheduler, "en"
    )
    assert list(openings.rehearse(Prepare("what time is it", 1.0))) == []
    scheduler.drain("synthesis")
    results = jobs.synthesise(voice, Synthesise(1, wanted, 1.0, True), Cancellation(), openings)
    assert [event.rest for event in results] == [wanted, ""]
    assert voice.speak_promptly.call_count == made
