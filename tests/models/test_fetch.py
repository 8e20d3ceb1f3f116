"""Fetching, against a web server and a wheel folder that the tests set up."""

import hashlib
import io
import random
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from heedful.cli import models as command
from heedful.cli.main import main
from heedful.config.voice import ModelSettings
from heedful.errors import HeedfulError
from heedful.models import catalogue, download
from heedful.models.catalogue import Download, Model, installed, locate
from heedful.models.fetch import fetch

WEIGHTS = random.Random(1).randbytes(300_000)
WHEEL = "weights-1.0-py3-none-manylinux_2_34_s390x.whl"


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return buffer.getvalue()


FILES = {
    "plain.bin": WEIGHTS,
    "packed.zip": zipped({"top/am/final.mdl": WEIGHTS, "elsewhere": b""}),
    WHEEL: zipped(
        {
            "weights/data/model.bin": WEIGHTS,
            "weights-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: weights\nVersion: 1.0\n",
            "weights-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
        }
    ),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if server.ranges else 0
        server.starts.append(start)
        data = server.files.get(self.path[1:])
        if data is None:
            self.send_error(404)
            return
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(data) - start))
        self.end_headers()
        self.wfile.write(data[start : server.cut_at])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.starts, server.cut_at, server.ranges = dict(FILES), [], None, True
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

        def model(job, file, needs, **how):
            how.setdefault("url", f"http://127.0.0.1:{server.server_port}/{file}")
            source = Download(file, len(FILES[file]), hashlib.sha256(FILES[file]).hexdigest(), **how)
            return Model(job, "a model", "MIT", (needs,), (source,), "en")

        models = {
            "plain": model("moonshine", "plain.bin", "plain.bin"),
            "packed": model("vosk", "packed.zip", "am/final.mdl", unpack="top/"),
            "wheeled": model(
                "test", WHEEL, "model.bin", url="", wheel="weights==1.0", unpack="weights/data/"
            ),
        }
        for module in (catalogue, command):
            monkeypatch.setattr(module, "catalogue", lambda: models)
        monkeypatch.setattr(download, "RETRY_PAUSE_S", 0)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("HEEDFUL_MODELS_DIR", str(tmp_path / "models"))
        yield server
        server.shutdown()


SETTINGS = ModelSettings()


def test_an_archive_is_unpacked_once(server):
    fetch("packed", SETTINGS)
    fetch("packed", SETTINGS)
    folder = locate("packed", SETTINGS)
    assert (folder / "am/final.mdl").read_bytes() == WEIGHTS
    assert sorted(path.name for path in folder.iterdir()) == ["am", "receipt.json"]
    assert server.starts == [0]


@pytest.mark.parametrize(("ranges", "start"), [(True, 100_000), (False, 0)])
def test_a_cut_off_download_installs_nothing_and_goes_on_next_time(server, ranges, start):
    server.cut_at, server.ranges = 100_000, ranges
    with pytest.raises(HeedfulError, match=r"closed early.*--from"):
        fetch("plain", SETTINGS)
    assert not installed("plain", SETTINGS)
    server.cut_at = None
    fetch("plain", SETTINGS)
    assert server.starts[-1] == start
    assert (locate("plain", SETTINGS) / "plain.bin").read_bytes() == WEIGHTS


def test_wrong_content_is_thrown_away(server):
    server.files["plain.bin"] = WEIGHTS[::-1]
    with pytest.raises(HeedfulError, match="SHA-256"):
        fetch("plain", SETTINGS)
    assert not installed("plain", SETTINGS)


def test_a_wheel_for_another_cpu_comes_through_pips_own_settings(server, tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    with pytest.raises(HeedfulError, match="pip could not download weights"):
        fetch("wheeled", SETTINGS)
    (tmp_path / WHEEL).write_bytes(FILES[WHEEL])
    fetch("wheeled", SETTINGS)
    assert (locate("wheeled", SETTINGS) / "model.bin").read_bytes() == WEIGHTS


@pytest.mark.parametrize("order", [("makers", "rebuilt"), ("rebuilt", "makers")])
def test_the_makers_wheel_is_taken_beside_an_index_that_rebuilds_it(server, tmp_path, monkeypatch, order):
    """As Pi OS's pip is set up."""
    with zipfile.ZipFile(io.BytesIO(FILES[WHEEL])) as wheel:
        rebuilt = zipped({name: wheel.read(name) for name in reversed(wheel.namelist())})
    for index, content in (("makers", FILES[WHEEL]), ("rebuilt", rebuilt)):
        page = tmp_path / index / "weights"
        page.mkdir(parents=True)
        (page / WHEEL).write_bytes(content)
        (page / "index.html").write_text(
            f'<a href="{WHEEL}#sha256={hashlib.sha256(content).hexdigest()}"></a>'
        )
    for setting in ("PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL"):
        monkeypatch.setenv(setting, (tmp_path / "rebuilt").as_uri())
    with pytest.raises(HeedfulError, match="none of pip's indexes has"):
        fetch("wheeled", SETTINGS)
    for setting, index in zip(("PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL"), order, strict=True):
        monkeypatch.setenv(setting, (tmp_path / index).as_uri())
    fetch("wheeled", SETTINGS)
    assert (locate("wheeled", SETTINGS) / "model.bin").read_bytes() == WEIGHTS


def test_a_local_folder_of_downloads_or_of_models_needs_no_network(server, tmp_path):
    stick = tmp_path / "stick"
    stick.mkdir()
    with pytest.raises(HeedfulError, match=r"packed\.zip is not in .*it comes from http"):
        fetch("packed", SETTINGS, stick)
    (stick / "packed.zip").write_bytes(FILES["packed.zip"])
    fetch("packed", SETTINGS, stick)
    other_machine = ModelSettings(tmp_path / "other")
    fetch("packed", other_machine, tmp_path / "models")
    assert (locate("packed", other_machine) / "am/final.mdl").read_bytes() == WEIGHTS
    assert server.starts == []


def test_damage_is_found_named_and_mended(server, capsys):
    fetch("plain", SETTINGS)
    file = locate("plain", SETTINGS) / "plain.bin"
    file.write_bytes(WEIGHTS[:10])
    with pytest.raises(HeedfulError, match="10 bytes instead of 300,000; run `heedful models fetch plain`"):
        locate("plain", SETTINGS)
    assert main(["models"]) == 0
    assert "damaged" in capsys.readouterr().out
    file.write_bytes(WEIGHTS[::-1])
    assert main(["models", "verify"]) == 1
    assert "plain.bin is corrupt" in capsys.readouterr().out
    assert main(["models", "fetch", "plain"]) == 0
    assert main(["models", "verify"]) == 0


@pytest.mark.parametrize("action", ["verify", "fetch"])
def test_a_model_copied_by_hand_is_not_vouched_for(server, tmp_path, capsys, action):
    (folder := tmp_path / "models/plain").mkdir(parents=True)
    (folder / "plain.bin").write_bytes(b"anything")
    assert main(["models", action, "plain"]) == 0
    assert f"hashes are unknown; if it fails, delete {folder}" in "".join(capsys.readouterr())


def test_set_up_carries_on_with_a_note_when_vosk_cannot_be_had(server, capsys):
    del server.files["packed.zip"]
    assert main(["models", "fetch"]) == 0
    assert "will listen with Moonshine" in capsys.readouterr().err
    assert installed("plain", SETTINGS)
    assert main(["models", "fetch", "packed"]) == 1
    assert "answered 404" in capsys.readouterr().err


def test_a_folder_that_cannot_be_made_is_named(server, tmp_path):
    (tmp_path / "models").touch()
    with pytest.raises(HeedfulError, match=r"cannot install plain in .*models\.directory"):
        fetch("plain", SETTINGS)
