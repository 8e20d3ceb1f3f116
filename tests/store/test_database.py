"""What the speaker does when the disk or the database lets it down."""

import resource
import sqlite3
import stat
from contextlib import closing, contextmanager

import pytest

from heedful.store.database import FILE_NAME, Database, StoreError
from tests.replies.talking import Talk


@pytest.fixture
def talk(tmp_path):
    talk = Talk(tmp_path / "state")
    talk.wait(0)
    talk.say("add milk to the shopping list")
    talk.say("set a timer for a minute")
    return talk


@contextmanager
def full_disk(talk):
    """No file may grow past its first bytes, so the kernel fails SQLite's writes."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@contextmanager
def locked(talk):
    with closing(sqlite3.connect(talk.folder / FILE_NAME, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def read_only(talk):
    """Permissions do not bind root, so this tells SQLite to refuse as it would on such a disk."""
    connection = talk.responder._store.database._connection
    connection.execute("PRAGMA query_only = ON")
    yield
    connection.execute("PRAGMA query_only = OFF")


@pytest.mark.parametrize(
    ("fault", "cause"), [(full_disk, "full"), (locked, "locked"), (read_only, "read-only")]
)
def test_when_it_cannot_write_it_says_so_carries_on_and_catches_up(talk, fault, cause):
    with fault(talk):
        refusal = talk.say("add eggs to the shopping list")
        answers = [talk.say("read the shopping list"), talk.say("volume 30")]
        rings = talk.wait(60)
        talk.dismiss(rings[0])
        rings += talk.wait(30)
    assert refusal.startswith("Sorry, I can't do that now")
    assert cause in refusal
    assert answers == ["Your shopping list has 1 item: milk.", "Volume 30."]
    assert len(rings) == 1
    talk.wait(30)
    talk.restart()
    assert talk.wait(0) == []
    assert talk.say("what's the volume") == "The volume is 30."
    assert "read the shopping list" in [turn["text"] for turn in talk.history()]


def test_started_on_a_full_disk_it_still_rings_and_recovers_by_itself(talk):
    talk.responder.close()
    with full_disk(talk):
        again = Talk(talk.folder, clock=talk.clock)
        again.wait(0)
        reply, rings = again.say("what time is it"), again.wait(60)
    assert reply.startswith("I can't save anything at the moment")
    assert len(rings) == 1
    assert again.wait(15) == []
    assert again.say("add eggs to the shopping list") == "I added eggs to your shopping list."


def test_a_file_of_rubbish_is_set_aside_whole(talk):
    talk.responder.close()
    (talk.folder / FILE_NAME).write_bytes(b"rubbish " * 1000)
    again = Talk(talk.folder)
    assert again.say("add eggs to the list").startswith("My database was damaged")
    (aside,) = talk.folder.glob("*.damaged-*")
    assert aside.read_bytes() == b"rubbish " * 1000


def test_damage_found_later_costs_only_the_table_that_it_is_in(talk):
    talk.responder.close()
    with closing(sqlite3.connect(talk.folder / FILE_NAME)) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'turns'").fetchone()
    with (talk.folder / FILE_NAME).open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    again = Talk(talk.folder, clock=talk.clock)
    again.wait(0)
    told = again.say("what time is it")
    again.wait(1)
    told += again.say("read the shopping list")
    assert "set it aside" in told
    assert told.endswith("1 item: milk.")
    assert len(again.wait(60)) == 1


def test_a_database_from_a_newer_version_is_left_untouched(talk):
    talk.responder.close()
    with closing(sqlite3.connect(talk.folder / FILE_NAME)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = (talk.folder / FILE_NAME).read_bytes()
    again = Talk(talk.folder)
    assert "newer version" in again.say("what time is it")
    assert "newer version" in again.say("set a timer for a minute")
    again.wait(60)
    again.responder.close()
    assert (talk.folder / FILE_NAME).read_bytes() == before
    with pytest.raises(StoreError, match="upgrade"):
        Database(talk.folder)


@pytest.mark.parametrize(("folder_mode", "file_mode"), [(0o755, 0o600), (0o775, 0o600), (0o2770, 0o660)])
def test_only_the_owner_can_read_it(tmp_path, folder_mode, file_mode):
    (folder := tmp_path / "data").mkdir()
    folder.chmod(folder_mode)
    talk = Talk(folder)
    talk.say("set a timer for a minute")
    assert {stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()} == {file_mode}


def test_mending_in_vain_keeps_the_stand_in_and_later_goes_back_to_the_file(tmp_path):
    Database(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / FILE_NAME, isolation_level=None)) as other:
        (known,) = other.execute("PRAGMA user_version").fetchone()
        other.execute(f"PRAGMA user_version = {known + 1}")
        database = Database(tmp_path, resilient=True)
        stand_in = database._connection
        database.mend()
        assert database._connection is stand_in
        assert database.rows("SELECT * FROM turns") == []
        other.execute(f"PRAGMA user_version = {known}")
    database.mend()
    assert not database.needs_mending
    assert database.fault is None
