"""Damage that SQLite itself does not notice, and files that go missing."""

import pytest

from heedful.cli.main import main
from heedful.store.database import FILE_NAME
from heedful.store.snapshots import snapshots
from tests.replies.talking import Talk
from tests.store.files import contents, run_sql, schema_1
from tests.store.flips import GOOD, Flips
from tests.store.test_database import full_disk
from tests.store.test_history import DAY, on_disk

DAMAGED = "My database was damaged"


@pytest.fixture
def talk(tmp_path):
    """It has a snapshot from before its requests."""
    talk = Talk(tmp_path / "state")
    talk.wait(0)
    for request in ("add milk to the shopping list", "wake me at seven on weekdays", "volume 40"):
        talk.say(request)
    return talk


def overwrite(talk, old, new):
    talk.responder.close()
    path = talk.folder / FILE_NAME
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new))


def start(talk):
    again = Talk(talk.folder, clock=talk.clock)
    again.wait(0)
    return again


def rows(talk, table):
    return [row for (its, _), row in contents(talk.folder / FILE_NAME).items() if its == table]


@pytest.mark.parametrize("running", [False, True])
@pytest.mark.parametrize(
    ("sql", "warning"),
    [
        ("UPDATE schedule SET timing = '[' || substr(timing, 2)", "alarms"),
        ("UPDATE schedule SET timing = json_set(timing, '$.local', 'soon')", "alarms"),
        ("UPDATE schedule SET label = CAST(x'ff' AS TEXT)", "alarms"),
        ("DROP TABLE schedule", "alarms"),
        ("DROP TABLE seals", "alarms"),
        ("UPDATE memory SET value = '[1]' WHERE key = 'preferences'", "volume"),
        ("UPDATE memory SET value = '{\"volume\": \"x\"}' WHERE key = 'preferences'", "volume"),
        ("UPDATE memory SET value = json_set(value, '$[2]', 5) WHERE key GLOB 'conv*'", "nothing missing"),
        ("UPDATE steps SET step = '{\"action\": 1}'", "history"),
        ("UPDATE turns SET at = 'noon'", "history"),
    ],
)
def test_a_bad_row_is_reported_and_the_rest_goes_on(talk, sql, warning, running):
    if not running:
        talk.responder.close()
    run_sql(talk.folder, sql)
    assert main(["doctor", "--only", "storage"]) == 1
    talk = talk if running else start(talk)
    said = talk.say("what time is it")
    talk.wait(3600)
    said += talk.say("read the shopping list")
    assert said.count(DAMAGED) == 1 and warning in said and said.endswith("milk.")
    assert main(["doctor", "--only", "storage"]) == 0


def test_an_edit_by_hand_that_makes_sense_is_no_damage(talk):
    run_sql(talk.folder, "UPDATE items SET text = 'tea'; DELETE FROM schedule; UPDATE turns SET at = at - 9")
    talk.restart()
    assert talk.say("read the shopping list") == "Your shopping list has 1 item: tea."


def test_a_flip_that_still_makes_sense_is_caught_and_undone_from_a_snapshot(talk, caplog, capsys):
    talk.wait(3600)
    overwrite(talk, b"T07:00", b"T03:00")
    assert main(["alarms"]) == 0
    assert "03:00" not in capsys.readouterr().out and "may be missing" in caplog.text
    again = start(talk)
    assert DAMAGED in again.say("what time is it")
    assert "T07:00" in rows(again, "schedule")[0][3]


def test_items_outlive_the_row_of_their_list(talk):
    overwrite(talk, b"\x00shopping", b"\x00shoppinf")
    assert "lists and notes" in start(talk).say("what time is it")
    assert [row[1] for row in rows(talk, "lists")] + [row[2] for row in rows(talk, "items")] == [
        "recovered 1",
        "milk",
    ]


def test_a_question_whose_plan_is_damaged_is_never_acted_on(talk):
    talk.say("delete the shopping list")
    talk.wait(3600)
    talk.say("delete the shopping list")
    overwrite(talk, b"list.delete", b"list.deletd")
    again = start(talk)
    again.say("yes")
    assert "milk" in again.say("read the shopping list")


@pytest.mark.parametrize(("byte", "bit"), [(18, 0), (63, 2), (63, 0)], ids=["read-only", "newer", "older"])
def test_a_flip_in_the_header_does_not_put_it_out_of_order(talk, byte, bit):
    talk.responder.close()
    data = bytearray((talk.folder / FILE_NAME).read_bytes())
    data[byte] ^= 1 << bit
    (talk.folder / FILE_NAME).write_bytes(data)
    again = start(talk)
    said = again.say("what time is it") + again.say("add eggs to the shopping list")
    assert DAMAGED in said
    assert again.say("read the shopping list").endswith("milk and eggs.")


def test_a_flip_in_the_key_of_a_seal_loses_nothing(talk):
    talk.responder.close()
    run_sql(talk.folder, "UPDATE seals SET row_key = 9 WHERE kind = 'schedule'")
    assert main(["doctor", "--only", "storage"]) == 1
    assert "nothing missing" in start(talk).say("what time is it")
    assert len(rows(talk, "schedule")) == 1


def cut(path):
    path.write_bytes(b"")


def delete(path):
    path.unlink()


@pytest.mark.parametrize("harm", [cut, delete])
def test_a_lost_file_comes_back_from_the_newest_snapshot_that_can_be_read(talk, harm):
    talk.wait(3600)
    talk.wait(DAY)
    talk.responder.close()
    harm(talk.folder / FILE_NAME)
    cut(snapshots(talk.folder / FILE_NAME)[0])
    assert main(["doctor", "--only", "storage"]) == 1
    said = start(talk).say("read the shopping list")
    assert DAMAGED in said and "Please check" in said and said.endswith("milk.")


@pytest.mark.parametrize("harm", [cut, delete])
def test_a_file_lost_under_the_speaker_is_written_again(talk, harm):
    harm(talk.folder / FILE_NAME)
    talk.wait(1)
    assert DAMAGED in talk.say("add eggs to the shopping list")
    talk.restart()
    assert talk.say("read the shopping list").endswith("milk and eggs.")


def test_damage_on_a_full_disk_loses_nothing_more(talk):
    overwrite(talk, b"T07:00", b"T03:00")
    with full_disk(talk):
        again = start(talk)
        assert again.say("read the shopping list").endswith("milk.")
    again.wait(15)
    again.wait(15)
    said = again.say("read the shopping list")
    assert DAMAGED in said and said.endswith("milk.")


def test_listings_work_on_a_full_disk(talk, capsys):
    talk.responder.close()
    with full_disk(talk):
        statuses = [main([listing]) for listing in ("lists", "alarms", "timers", "pending", "history")]
    printed = capsys.readouterr().out
    assert statuses == [0] * 5 and "- milk" in printed and "volume 40" in printed


def test_three_days_of_snapshots_are_kept_and_forgetting_reaches_them(talk):
    for _ in range(5):
        talk.say("tell me about Zanzibar")
        talk.wait(DAY)
    kept = snapshots(talk.folder / FILE_NAME)
    assert [path.name[-2:] for path in kept] == ["16", "15", "14"]
    assert all(b"Zanzibar" in path.read_bytes() for path in kept)
    assert main(["forget"]) == 0
    assert b"Zanzibar" not in on_disk(talk)
    assert all(("items", 1) in contents(path) for path in kept)


def test_the_history_limit_reaches_the_snapshots(talk):
    talk.say("tell me about Zanzibar")
    talk.wait(29 * DAY)
    assert b"Zanzibar" in snapshots(talk.folder / FILE_NAME)[0].read_bytes()
    talk.wait(2 * DAY)
    assert b"Zanzibar" not in on_disk(talk)


def test_with_no_time_server_turns_go_after_30_days_of_uptime(tmp_path):
    talk = Talk(tmp_path / "state")
    talk.clock.synced = False
    for day in range(32):
        talk.say(f"tell me about {'Zanzibar' if day == 0 else 'Timbuktu'}")
        assert (b"Zanzibar" in on_disk(talk)) == (day < 31)
        talk.wait(DAY)
        if day % 10 == 5:
            talk.clock.reboot(off_s=400 * DAY * (-1) ** (day // 10))
            talk.restart()
    assert b"Timbuktu" in on_disk(talk)


def test_a_database_of_schema_1_opens_whole(tmp_path, capsys):
    before = contents(path := schema_1(tmp_path / "state"))
    assert main(["doctor", "--only", "storage"]) == 0
    assert contents(path) == before and {table for table, _ in before} == {
        *("turns", "plans", "steps", "schedule", "lists", "items", "notices", "memory")
    }
    talk = Talk(tmp_path / "state")
    said = talk.say("read the shopping list") + talk.say("what's the volume") + talk.say("what's pending")
    assert DAMAGED not in said
    assert all(words in said for words in ("You missed your alarm", "milk", "40", "packing list"))
    assert len(rows(talk, "schedule")) == 3
    assert len(talk.history()) == sum(table == "turns" for table, _ in before) + 6


@pytest.mark.parametrize("as_snapshot", [False, True])
def test_schema_1_is_salvaged_too(tmp_path, as_snapshot):
    before = contents(path := schema_1(tmp_path))
    if as_snapshot:
        path.rename(f"{path}.snapshot-1-2026-03-10")
    else:
        run_sql(tmp_path, "DROP TABLE notices")
    Talk(tmp_path).responder.close()
    after = contents(path)
    kept = ("schedule", "lists", "items", "turns")
    assert all(after[key] == row for key, row in before.items() if key[0] in kept)
    assert DAMAGED in str(after)


@pytest.mark.parametrize("with_snapshot", [True, False])
def test_random_flips(tmp_path, with_snapshot):
    flips = Flips(tmp_path, with_snapshot)
    assert {flips.trial(seed) for seed in range(8)} <= set(GOOD)
