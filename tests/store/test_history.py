import time
from contextlib import closing
from statistics import median

import pytest

from heedful.conversation.exchange import Turn
from heedful.store.store import Store
from tests.replies.talking import Talk

DAY = 86_400


def on_disk(talk):
    return b"".join(path.read_bytes() for path in talk.folder.iterdir())


def with_turns(folder, count):
    talk = Talk(folder)
    talk.say("set a timer for a minute")
    with closing(Store(folder, talk.clock)) as store, store.database.transaction():
        counter = "WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < ?)"
        store.database.write(
            f"{counter} INSERT INTO turns SELECT NULL, ?, 'user', 'words ' || i, 0, '', '', 0, NULL FROM n",
            *(count, talk.clock.wall),
        )
        store.database.write(
            "INSERT INTO plans SELECT NULL, id, 'voice', 0, at, '', 0 FROM turns WHERE id > 1"
        )
        store.database.write(
            "INSERT INTO steps (plan, position, step, state)"
            " SELECT id, 0, (SELECT step FROM steps LIMIT 1), 'done' FROM plans WHERE id > 1"
        )
    return talk


def converse(talk, round_number=0):
    for line in ("what time is it", "set a timer for two minutes", "no, three", "undo that"):
        talk.say(line + " " * round_number)  # so that no match is remembered from the round before
    talk.wait(1)
    talk.responder._store.history.recent(40)


def test_a_reply_is_stored_in_its_three_parts(tmp_path):
    talk = Talk(tmp_path)
    talk.responder.report(Turn("assistant", "One, two,", True, "three,", "four."))
    (turn,) = talk.history()
    assert [turn[key] for key in ("text", "interrupted", "talked_over", "unheard")] == [
        "One, two,",
        True,
        "three,",
        "four.",
    ]


def test_forgetting_beside_a_running_speaker_leaves_no_trace(tmp_path):
    talk = Talk(tmp_path / "state")
    talk.say("add milk to the shopping list")
    talk.say("remind me to visit Zanzibar", cut_after="When")
    assert b"Zanzibar" in on_disk(talk)
    with closing(Store(talk.folder, talk.clock)) as store:
        assert store.forget() == 4
        assert store.database.scrub()
    assert talk.say("say that again") == "I haven't said anything yet."
    assert talk.say("go on") == "That was all."
    assert b"Zanzibar" not in on_disk(talk)
    assert "milk" in talk.say("read the shopping list")


def test_forgetting_by_voice_is_confirmed_and_can_be_limited_to_today(tmp_path):
    talk = Talk(tmp_path / "state")
    talk.say("tell me about Timbuktu")
    talk.wait(DAY)
    talk.say("tell me about Zanzibar")
    assert talk.say("forget what I said today") == "Erase today's history?"
    talk.say("yes")
    assert b"Zanzibar" not in on_disk(talk)
    assert [turn["text"] for turn in talk.history() if turn["role"] == "user"] == ["tell me about Timbuktu"]


def test_turns_are_pruned_after_30_days_but_not_by_a_clock_that_may_be_wrong(tmp_path):
    talk = Talk(tmp_path / "state")
    talk.say("tell me about Zanzibar")
    talk.wait(29 * DAY)
    talk.clock.synced = False
    talk.wait(2 * DAY)
    assert len(talk.history()) == 2
    talk.clock.synced = True
    talk.wait(1)
    assert talk.history() == []
    assert b"Zanzibar" not in on_disk(talk)


def test_a_clock_that_jumps_ahead_prunes_nothing(tmp_path):
    talk = Talk(tmp_path)
    talk.say("what time is it")
    talk.clock.wall += 365 * DAY
    talk.wait(DAY)
    assert len(talk.history()) == 2


def test_100_000_turns_take_sqlite_no_more_work_than_100(tmp_path):
    def instructions(count):
        talk, ticks = with_turns(tmp_path / str(count), count), []
        talk.responder._store.database._connection.set_progress_handler(lambda: ticks.append(1), 10)
        converse(talk)
        return len(ticks)

    assert instructions(100_000) <= 1.1 * instructions(100)


@pytest.mark.long
def test_print_how_long_a_request_takes(tmp_path):
    for count in (100, 100_000):
        talk, times = with_turns(tmp_path / str(count), count), []
        for round_number in range(50):
            started = time.process_time()
            converse(talk, round_number)
            times.append((time.process_time() - started) / 4)
        print(f"{count} turns: {median(times) * 1000:.1f} ms of CPU a request")
        assert len(talk.history()) > count
