from contextlib import closing, suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from heedful.service.todo.merge import Merger
from heedful.store.store import Store
from tests.replies.talking import HandClock


class Theirs:
    """It tidies texts, as some shopping services do, and can lose the connection after any change."""

    def __init__(self, tidy=str):
        self.items, self.count, self.tidy, self.changes_left = {}, 0, tidy, float("inf")

    def open_items(self):
        return dict(self.items)

    def add(self, text):
        self.count += 1
        self.items[str(self.count)] = self.tidy(text)
        self._changed()

    def complete(self, uid):
        del self.items[uid]
        self._changed()

    def _changed(self):
        self.changes_left -= 1
        if self.changes_left <= 0:
            raise ConnectionError


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path, HandClock())) as store:
        yield store


def ours(store):
    return sorted(item.text for item in store.lists.items("shopping"))


def test_changes_on_both_sides_are_merged(store):
    merger, theirs = Merger(store, "shopping", "todo.x"), Theirs()
    milk, _, _, tea = store.lists.add("shopping", ["milk", "eggs", "jam", "tea"])
    theirs.add("Milk")
    merger.merge(theirs)
    assert list(theirs.items.values()) == ["Milk", "eggs", "jam", "tea"]
    assert not merger.changed_here()

    store.lists.bin_items([milk, tea])
    store.lists.add("shopping", ["rice"])
    theirs.complete("2")
    theirs.items |= {"3": "plum jam", "4": "green tea"}
    assert merger.changed_here()
    merger.merge(theirs)
    assert ours(store) == sorted(theirs.items.values()) == ["green tea", "plum jam", "rice"]
    assert "eggs" in [text for binned in store.lists.bin() for text in binned.items]


def test_a_list_that_rewords_what_it_is_given_gets_it_once(store):
    merger, theirs = Merger(store, "shopping", "todo.x"), Theirs(lambda text: f"{text} (1)")
    store.lists.add("shopping", ["milk"])
    for _ in range(3):
        merger.merge(theirs)
    assert (ours(store), list(theirs.items.values())) == (["milk"], ["milk (1)"])


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from(["add", "remove", "merge"]), st.booleans(), st.integers(1, 3))))
def test_nothing_is_lost_or_doubled_wherever_the_connection_breaks(tmp_path_factory, moves):
    with closing(Store(tmp_path_factory.mktemp("todo"), HandClock())) as store:
        merger, theirs, wanted = Merger(store, "shopping", "todo.x"), Theirs(), set()
        for number, (move, here, which) in enumerate(moves):
            theirs.changes_left = which if move == "merge" else float("inf")
            shared = set(ours(store)) & set(theirs.items.values())
            if move == "merge":
                with suppress(ConnectionError):
                    merger.merge(theirs)
            elif move == "add":
                wanted.add(text := f"item {number}")
                store.lists.add("shopping", [text]) if here else theirs.add(text)
            elif shared and not merger.changed_here():
                wanted.discard(text := min(shared))
                if here:
                    store.lists.bin_items(
                        [item.id for item in store.lists.items("shopping") if item.text == text]
                    )
                else:
                    theirs.complete(next(uid for uid, its in theirs.items.items() if its == text))
        theirs.changes_left = float("inf")
        merger.merge(theirs)
        assert ours(store) == sorted(theirs.items.values()) == sorted(wanted)
