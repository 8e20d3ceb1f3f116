"""A real Icecast and a real Snapcast, on loopback. `scripts/test-media` fetches them and runs this."""

import base64
import os
import socket
import subprocess
import threading
import time
import urllib.parse
import urllib.request
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import numpy as np
import pytest

from tests.fakes.servers import free_port
from tests.media.deck import RATE, pitch, until, write_song

pytestmark = pytest.mark.long

UNPACKED = Path(os.environ.get("HEEDFUL_SERVERS") or Path(__file__).parents[2] / ".servers") / "media"
LOGIN = "Basic " + base64.b64encode(b"source:test").decode()


@contextmanager
def running(program, *arguments):
    if not (UNPACKED / "usr/bin" / program).exists():
        pytest.skip("needs the real servers; run scripts/test-media")
    libraries = ":".join(map(str, UNPACKED.glob("**/lib/*-linux-gnu")))
    command = [UNPACKED / "usr/bin" / program, *map(str, arguments)]
    process = subprocess.Popen(command, env=os.environ | {"LD_LIBRARY_PATH": libraries})
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def answers(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


@contextmanager
def icecast(folder, port, song):
    """With a source that sends the song at the speed at which it plays."""
    owner = "<changeowner><user>nobody</user><group>nogroup</group></changeowner>" * (os.geteuid() == 0)
    (folder / "icecast.xml").write_text(
        f"""<icecast><authentication><source-password>test</source-password></authentication>
        <listen-socket><port>{port}</port><bind-address>127.0.0.1</bind-address></listen-socket>
        <logging><accesslog>-</accesslog><errorlog>-</errorlog><loglevel>1</loglevel></logging>
        <mount><mount-name>/live</mount-name><charset>UTF-8</charset></mount>
        <security>{owner}</security></icecast>"""
    )
    with running("icecast2", "-c", folder / "icecast.xml"):
        until(lambda: answers(port))
        with socket.create_connection(("127.0.0.1", port)) as source:
            source.sendall(
                f"PUT /live HTTP/1.1\r\nAuthorization: {LOGIN}\r\nContent-Type: audio/mpeg\r\n\r\n".encode()
            )
            assert b" 200" in source.recv(1000) or b" 200" in source.recv(1000)
            threading.Thread(target=send_slowly, args=[source, song.read_bytes()], daemon=True).start()
            yield


def send_slowly(source, data):
    with suppress(OSError):
        for start in range(0, len(data), 4000):
            source.sendall(data[start : start + 4000])
            time.sleep(0.2)


def test_icecast_plays_gives_its_titles_and_is_found_again_after_a_restart(deck, tmp_path):
    port = free_port()
    deck = deck(stations={"Ice": f"http://127.0.0.1:{port}/live"})
    with icecast(tmp_path, port, write_song(tmp_path / "first.mp3", 400, 40)):
        time.sleep(1)
        deck.jukebox.command("play", "ice")
        assert deck.pitch() == 400
        for title in ("One - Two", "Beyoncé - It's Halo"):
            query = urllib.parse.urlencode(
                {"mount": "/live", "mode": "updinfo", "song": title, "charset": "UTF-8"}
            )
            address = f"http://127.0.0.1:{port}/admin/metadata?{query}"
            urllib.request.urlopen(urllib.request.Request(address, headers={"Authorization": LOGIN})).close()
            until(lambda: deck.hear(0.1).any() and deck.jukebox.status().title == title)  # noqa: B023
        audio = deck.hear(2)  # with a title's bytes left in, the tone would break
        assert np.abs(audio).reshape(-1, RATE // 200).max(axis=1).min() > 0.1
    with icecast(tmp_path, port, write_song(tmp_path / "second.mp3", 700, 40)):
        until(lambda: deck.pitch() == 700, 40)
    assert not deck.player.troubles


def test_snapcast_plays_through_the_pipe_and_can_be_stopped_and_resumed(deck, tmp_path):
    port, source = free_port(), tmp_path / "source"
    deck = deck(pipe=tmp_path / "pipe")
    os.mkfifo(source)
    (tmp_path / "snapserver.conf").write_text(
        f"[server]\ndatadir = {tmp_path}\n[http]\nenabled = false\n[tcp]\nenabled = false\n[stream]\n"
        f"bind_to_address = 127.0.0.1\nport = {port}\nsource = pipe://{source}?name=test&mode=read\n"
    )
    tone = (16_000 * np.sin(2 * np.pi * 600 * np.arange(60 * RATE) / RATE)).astype("<i2")
    (tmp_path / "tone").write_bytes(np.repeat(tone, 2).tobytes())
    with ExitStack() as stack:
        stack.enter_context(running("snapserver", "-c", tmp_path / "snapserver.conf"))
        until(lambda: answers(port))
        player = f"file:filename={tmp_path / 'pipe'}"
        stack.enter_context(running("snapclient", "-h", "127.0.0.1", "-p", port, "--player", player))
        sender = subprocess.Popen(["dd", f"if={tmp_path / 'tone'}", f"of={source}", "bs=19200"])
        stack.callback(sender.wait)
        stack.callback(sender.kill)

        def heard():
            until(lambda: deck.mixer.music.queued_s > 0.3)
            return pitch(deck.mixer.render(RATE // 5, 0.0))

        until(lambda: deck.jukebox.status().kind == "pipe")
        assert [heard() for _ in range(15)][2:] == [600] * 13
        deck.jukebox.command("pause")
        time.sleep(4)
        assert not deck.mixer.render(RATE, 0.0)[RATE // 10 :].any()
        deck.jukebox.command("play")
        assert heard() == 600
        sender.kill()
        until(lambda: deck.mixer.render(RATE // 10, 0.0) is None or deck.jukebox.status().state == "idle")
