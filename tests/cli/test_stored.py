"""The commands that work on the store, with no daemon running."""

import json

import pytest

from heedful.cli.main import main
from heedful.cli.stored import open_store
from heedful.conversation.exchange import Turn
from heedful.store.records import Understood


@pytest.fixture
def heedful(capsys):
    def run(*words, status=0):
        assert main(list(words)) == status
        printed = capsys.readouterr()
        return json.loads(printed.out) if "--json" in words else (printed.out + printed.err).strip()

    return run


def test_successive_asks_are_one_conversation(heedful):
    assert heedful("ask", "set a tea timer") == "For how long?"
    heedful("ask", "fifty", "minutes")
    assert heedful("ask", "no, fifteen") == "Tea timer set for 15 minutes."
    assert [(timer["name"], timer["duration_s"]) for timer in heedful("timers", "--json")] == [("tea", 900)]
    assert heedful("timers").endswith("of 0:15:00  tea")
    assert [turn["role"] for turn in heedful("history", "--json")] == ["user", "assistant"] * 3
    assert "done: start the tea timer for 15 minutes" in heedful("history", "-n", "2")


def test_the_history_shows_what_was_understood_and_streams_as_json(heedful, capsys, monkeypatch):
    monkeypatch.setattr("heedful.store.history._SLICE_TURNS", 2)
    with open_store() as store:
        ids = [store.history.add(Turn("user", f"é {n}"), 1e9 + n) for n in range(5)]
        store.history.note_understood(
            ids[-1], [Understood("a", "templates", "list_add", {"items": "tea"}, ["um"])]
        )
    assert heedful("history").endswith('understood: list_add (items: tea); unused: "um"')
    assert [turn["text"] for turn in heedful("history", "--json", "-n", "3")] == ["é 2", "é 3", "é 4"]
    main(["history", "--json"])
    printed = capsys.readouterr().out
    assert len(json.loads(printed)) == 5 and printed == json.dumps(json.loads(printed), indent=2) + "\n"


def test_at_a_terminal_it_warns_that_a_timer_needs_the_daemon(heedful, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    assert "will ring" not in heedful("ask", "what time is it")
    assert "Nothing will ring while heedful is not running" in heedful("ask", "set a timer for an hour")


def test_alarms_and_lists_are_printed(heedful):
    heedful("ask", "wake me at 7 on mondays")
    heedful("ask", "add milk and eggs to the shopping list")
    heedful("ask", "remove eggs from the list")
    (alarm,) = heedful("alarms", "--json")
    assert (alarm["due"][11:16], alarm["repeats"]) == ("07:00", ["Monday"])
    assert heedful("alarms").endswith("07:00  alarm  (every Monday)")
    assert heedful("lists").splitlines() == ["shopping", "  - milk", "shopping (in the bin)", "  - eggs"]


@pytest.mark.parametrize(("command", "in_bin"), [("confirm", True), ("cancel", False)])
def test_a_postponed_question_is_answered_by_id_once(heedful, command, in_bin):
    for words in ("add milk to the shopping list", "delete the shopping list", "later"):
        heedful("ask", words)
    (waiting,) = heedful("pending", "--json")
    assert waiting["question"] in heedful("pending")
    heedful(command, waiting["id"])
    assert "heedful pending" in heedful("confirm", waiting["id"], status=1)
    assert heedful("lists", "--json") == [{"name": "shopping", "items": ["milk"], "in_bin": in_bin}]


def test_forget_erases_the_history_and_keeps_the_lists(heedful):
    assert heedful("history", "--json") == []
    heedful("ask", "add milk to the shopping list")
    assert heedful("forget") == "Erased 2 turns."
    assert heedful("history") == "The history is empty."
    assert "milk" in heedful("lists")


def test_control_characters_never_reach_the_terminal(heedful):
    printed = (
        heedful("ask", "note that a\x1b[2Jb'); DROP TABLE items; \udcff c")
        + heedful("lists")
        + heedful("history")
    )
    assert "DROP TABLE" in heedful("lists")
    assert "\x1b" not in printed


def test_text_that_is_empty_or_too_long_is_refused(heedful):
    assert "empty" in heedful("ask", " ", status=1)
    assert "limit" in heedful("ask", "word " * 1000, status=1)
