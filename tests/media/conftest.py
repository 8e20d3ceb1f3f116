import re
import threading
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.media.deck import Deck, write_song


@pytest.fixture
def deck(tmp_path):
    with ExitStack() as stack:

        def make(**media):
            made = Deck(tmp_path / "state", **media)
            stack.callback(made.jukebox.close)
            return made

        yield make


@pytest.fixture(scope="session")
def music(tmp_path_factory):
    folder = tmp_path_factory.mktemp("music")
    for name, hertz, title, artist, album, genre, number in [
        ("a/z.mp3", 300, "Yellow", "Coldplay", "Parachutes", "Rock", 1),
        ("a/b.flac", 400, "Trouble", "Coldplay", "Parachutes", "Rock", 2),
        ("b/1.m4a", 500, "Stand by Me", "Ben E. King", "Don't Play That Song", "Soul", 1),
        ("c/1.opus", 600, "Halo (Live)", "Beyoncé feat. AC/DC", "4", "Pop", 1),
        ("d/1.MP3", 700, "Kashmir", "Led Zeppelin", "Physical Graffiti", "Rock", 1),
        ("e/1.mp3", 800, "Yellow Submarine", "The Beatles", "Revolver", "Pop", 1),
    ]:
        tags = {"title": title, "artist": artist, "album": album, "genre": genre, "track": str(number)}
        write_song(folder / name, hertz, 2, **tags, **{"date": "1975-02-24"} if title == "Kashmir" else {})
    write_song(folder / "f/07 - Morning_Walk.wav", 900, 2)
    (folder / "Road Trip.m3u").write_bytes(b"\xef\xbb\xbf#EXTM3U\r\nD\\1.mp3\r\n/etc/passwd\r\na/z.mp3\r\n")
    return folder


class Site(ThreadingHTTPServer):
    """Serves a folder, with ranges. A path in `special` is answered by that function instead."""

    daemon_threads = True

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Files)
        folder.mkdir()
        self.folder, self.special, self.asked = folder, {}, []
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.closing = threading.Event()


class _Files(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        path = self.path.partition("?")[0]
        with suppress(OSError):
            if special := self.server.special.get(path):
                special(self)
            elif (file := self.server.folder / path[1:]).is_file():
                start = int(re.search(r"\d+", self.headers.get("Range", "0"))[0])
                data = file.read_bytes()[start:]
                self.send_response(206)
                self.send_header("Content-Length", str(len(data)))
                self.end_headers()
                self.wfile.write(data)
            else:
                self.send_error(404)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path / "site") as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()
