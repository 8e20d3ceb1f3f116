import json
import shutil
import stat
import zipfile

import pytest

from heedful.cli.main import main
from heedful.store.database import FILE_NAME
from heedful.store.folder_lock import folder_lock
from tests.replies.talking import Talk
from tests.store.files import contents, run_sql, schema_1

FILES = {
    "heedful.toml": """
        skills.folders = ["skills"]
        conversation.words = ["words/mine.toml"]
        wake.models = {"hey luna" = "words/luna.json"}
        llm = {url = "http://127.0.0.1:9/v1", key_file = "skills/key"}
        commands = [{sentences = ["greet"], run = ["./say hello.sh"]}]
    """,
    "words/mine.toml": 'stop = ["enough"]',
    "words/luna.json": '{"model": "luna_v2.tflite"}',
    "words/luna_v2.tflite": "weights",
    "skills/owl.py": "# a skill",
    "say hello.sh": "#!/bin/sh",
    "skills/key": "hunter2",
}


@pytest.fixture
def heedful(capsys):
    def run(*words, status=0):
        assert main(list(map(str, words))) == status
        return "".join(capsys.readouterr())

    return run


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A configuration's folder, beside a speaker that is running."""
    for name, text in FILES.items():
        (path := tmp_path / "etc" / name).parent.mkdir(exist_ok=True)
        path.write_text(text)
    (tmp_path / "etc/say hello.sh").chmod(0o755)
    monkeypatch.setenv("HEEDFUL_CONFIG", str(tmp_path / "etc/heedful.toml"))
    talk = Talk(tmp_path / "state")
    for request in ("add milk to the shopping list", "wake me at seven on weekdays"):
        talk.say(request)
    yield tmp_path / "etc"
    talk.responder.close()


@pytest.fixture
def backup(home, heedful, tmp_path):
    heedful("backup", tmp_path / "b.zip")
    return tmp_path / "b.zip"


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("secrets", [False, True])
def test_a_backup_restores_on_another_machine(home, heedful, tmp_path, monkeypatch, secrets):
    said = heedful("backup", tmp_path / "b.zip", *["--secrets"] * secrets)
    assert ("Left out llm.key_file" in said) != secrets
    assert stat.S_IMODE((tmp_path / "b.zip").stat().st_mode) == 0o600
    monkeypatch.setenv("HEEDFUL_CONFIG", str(tmp_path / "new/etc/heedful.toml"))
    monkeypatch.setenv("HEEDFUL_STATE_DIR", str(tmp_path / "new/state"))
    heedful("restore", tmp_path / "b.zip")
    assert files_in(tmp_path / "new/etc") == {
        n: t.encode() for n, t in FILES.items() if secrets or n != "skills/key"
    }
    assert (tmp_path / "new/etc/say hello.sh").stat().st_mode & stat.S_IXUSR
    assert contents(tmp_path / "new/state" / FILE_NAME) == contents(tmp_path / "state" / FILE_NAME)


def test_what_a_restore_replaces_is_kept_and_can_be_restored(backup, home, heedful, tmp_path):
    run_sql(tmp_path / "state", "UPDATE items SET text = 'tea'")
    (home / "skills/owl.py").write_text("# changed")
    heedful("restore", backup)
    assert "- milk" in heedful("lists")
    assert [path.read_text() for path in home.glob("**/*.before-restore-*")] == ["# changed"]
    (old,) = (tmp_path / "state").glob(f"{FILE_NAME}.before-restore-*[0-9]")
    heedful("restore", old)
    assert "- tea" in heedful("lists")
    assert old.name in heedful("forget")


def rewritten(change):
    def spoil(file):
        with zipfile.ZipFile(file) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        change(members)
        manifest = json.loads(members.pop("manifest.json")) | {"members": list(members)}
        with zipfile.ZipFile(file, "w") as archive:
            for name, data in {**members, "manifest.json": json.dumps(manifest)}.items():
                archive.writestr(name, data)

    return spoil


def flip(file):
    data = bytearray(file.read_bytes())
    data[500] ^= 1
    file.write_bytes(data)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (flip, "damaged"),
        (lambda file: file.write_bytes(file.read_bytes()[:-100]), "damaged"),
        (lambda file: file.write_bytes(b""), "not a backup"),
        (lambda file: file.write_bytes(b"SQLite format 3\0rubbish"), "damaged"),
        (rewritten(lambda m: m.update({FILE_NAME: m[FILE_NAME].replace(b"milk", b"silk")})), "damaged"),
        (rewritten(lambda m: m.update({"skills/1/../out.py": b""})), "no place"),
        (rewritten(lambda m: m.update({"heedful.toml": b"[wake"})), "configuration"),
        (rewritten(lambda m: m.update({"manifest.json": b'{"format": 2}'})), "newer"),
    ],
)
def test_a_bad_backup_changes_nothing(backup, home, heedful, tmp_path, spoil, cause):
    (home / "skills/owl.py").write_text("# changed")
    spoil(backup)
    before = files_in(tmp_path)
    said = heedful("restore", backup, status=1)
    assert cause in said and "nothing was changed" in said
    assert files_in(tmp_path) == before


def test_a_restore_waits_for_the_daemon_to_be_stopped(backup, heedful, tmp_path):
    with folder_lock(tmp_path / "state", ""):
        assert "stop it first" in heedful("restore", backup, status=1)
        heedful("backup", backup)


def test_a_backup_replaces_no_other_file(home, heedful):
    assert "not a backup" in heedful("backup", home / "heedful.toml", status=1)
    assert (home / "heedful.toml").read_text() == FILES["heedful.toml"]


def test_a_damaged_database_is_backed_up_as_far_as_it_goes(home, heedful, tmp_path):
    run_sql(tmp_path / "state", "UPDATE schedule SET timing = '['")
    assert "damaged" in heedful("backup", tmp_path / "b.zip")
    heedful("restore", tmp_path / "b.zip")
    assert "- milk" in heedful("lists")


def test_a_database_of_schema_1_is_restored_whole(heedful, tmp_path):
    before = contents(old := schema_1(tmp_path / "old"))
    heedful("restore", old)
    shutil.rmtree(old.parent)
    after = contents(tmp_path / "state" / FILE_NAME)
    assert after.keys() == before.keys()
    assert all(after[key] == row for key, row in before.items() if key[0] != "plans")
    assert "packing list" in heedful("pending")
