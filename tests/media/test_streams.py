"""Stations and podcasts from a server of the test's own. `test_real_servers.py` has Icecast."""

import json
import ssl
import subprocess

import pytest

from heedful.media import feeder, web
from heedful.media.jukebox import Surroundings
from heedful.media.track import Unreachable
from tests.media.deck import RATE, pitch, until, write_song


def fails(deck, what="failed"):
    until(lambda: deck.player.troubles)
    return deck.player.troubles[0].what == what and not deck.hear(0.2).any()


def feed(site, *episodes, tail=""):
    items = "".join(
        f"<item><title>{title}</title><pubDate>{day} Jan 2026 10:00:00 GMT</pubDate>"
        f'<enclosure url="{url}" type="audio/mpeg"/></item>'
        for title, day, url in episodes
    )
    (site.folder / "feed").write_text(
        f'<rss version="2.0"><channel><title>A & B</title>{items}{tail}</channel></rss>'
    )
    return {"The Daily": f"{site.url}/feed"}


@pytest.mark.parametrize(
    "text",
    ["#EXTM3U\r\n{url}/dead\r\n{url}/a.aac\r\n", "\ufeff[Playlist]\nFile1={url}/a.aac\n", "{url}/a.aac"],
)
def test_a_stations_playlist_leads_to_its_stream(deck, site, text):
    write_song(site.folder / "a.aac", 500, 3)
    (site.folder / "list").write_text(text.format(url=site.url))
    deck = deck(stations={"Radio 3": f"{site.url}/none", "Radio 4": f"{site.url}/list"})
    deck.jukebox.command("play", "radio four")
    assert deck.pitch() == 500


def test_hls_plays_from_segment_to_segment(deck, site):
    write_song(site.folder / "live/low.m3u8", [300, 600], 3, {"hls_time": "1", "hls_list_size": "0"})
    (site.folder / "all.m3u8").write_text("#EXTM3U\n#EXT-X-STREAM-INF:BANDWIDTH=64000\nlive/low.m3u8\n")
    deck = deck(stations={"One": f"{site.url}/all.m3u8"})
    deck.jukebox.command("play", "radio")
    audio = deck.hear(4.5)
    assert (pitch(audio[:RATE]), pitch(audio[-RATE:])) == (300, 600)


def test_a_live_hls_list_is_read_again_as_it_grows(deck, site):
    whole = write_song(site.folder / "a.m3u8", [300, 600], 4, {"hls_time": "1", "hls_list_size": "0"})
    lines = whole.read_text().splitlines(keepends=True)[:-1]
    whole.write_text("".join(lines[:10]))
    deck = deck(stations={"One": f"{site.url}/a.m3u8"})
    deck.jukebox.command("play", "radio")
    assert deck.pitch() == 300
    whole.write_text("".join(lines))
    assert pitch(deck.hear(5)[-RATE // 2 :]) == 600
    assert site.asked.count("/a0.ts") == 1


@pytest.mark.parametrize(
    "text",
    [
        "#EXTM3U\nfile://{song}\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nfile://{song}\n#EXT-X-ENDLIST\n",
        "ffconcat version 1.0\nfile {song}\n",
        "#EXTM3U\n{url}/list\n",
    ],
)
def test_nothing_from_the_web_opens_a_local_file_or_goes_round_for_ever(deck, site, tmp_path, text):
    song = write_song(tmp_path / "private.aac", seconds=2)
    (site.folder / "list").write_text(text.format(song=song, url=site.url))
    deck = deck()
    deck.jukebox.play_address(f"{site.url}/list")
    assert fails(deck)


def test_nor_does_a_redirect_or_a_feed(deck, site, tmp_path):
    song = write_song(tmp_path / "private.mp3", seconds=2)
    site.special["/away"] = lambda it: it.wfile.write(
        f"HTTP/1.0 302 X\r\nLocation: file://{song}\r\n\r\n".encode()
    )
    deck = deck(podcasts=feed(site, ("One", 1, f"file://{song}"), ("Two", 2, song)))
    for what in ("the daily", f"{site.url}/away"):
        deck.player.troubles.clear()
        deck.jukebox.command("play", what)
        assert fails(deck)


def test_a_certificate_must_be_trusted(deck, site, tmp_path):
    write_song(site.folder / "a.mp3", 500, 2)
    pem = tmp_path / "site.pem"
    key = ("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", pem, "-out", pem)
    names = ("-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1")
    subprocess.run(["openssl", "req", "-x509", *key, *names], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    site.socket = context.wrap_socket(site.socket, server_side=True)
    wary, told = deck(), deck(ca_file=pem)
    for each in (wary, told):
        each.jukebox.play_address(f"{site.url}/a.mp3".replace("http:", "https:"))
    assert fails(wary)
    assert told.pitch() == 500


def test_an_old_shoutcast_server_plays_and_one_that_goes_for_good_is_reported(deck, site, monkeypatch):
    monkeypatch.setattr(feeder, "RETRY_S", (0.01, 0.01))
    sound = write_song(site.folder / "a.aac", 500, 3).read_bytes()

    def once(it):
        del site.special["/live"]
        it.wfile.write(b"ICY 200 OK\r\n\r\n" + sound)

    site.special["/live"] = once
    deck = deck(stations={"Old": f"{site.url}/live"})
    deck.jukebox.command("play", "old")
    until(lambda: deck.player.troubles)
    assert (deck.player.troubles[0].what, site.asked.count("/live")) == ("lost", 2)


def test_a_stalled_server_holds_up_no_command_and_is_given_up(deck, site, monkeypatch):
    site.special["/stall"] = lambda it: (it.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n"), site.closing.wait())
    deck = deck()
    deck.jukebox.play_address(f"{site.url}/stall")
    until(lambda: site.asked)
    deck.jukebox.command("play", "rain")
    assert deck.hear(0.3).any()
    monkeypatch.setattr(web, "PATIENCE_S", 0.2)
    deck.jukebox.play_address(f"{site.url}/stall")
    deck.mixer.render(RATE, 0.0)
    assert fails(deck)


def test_headers_that_never_end_are_given_up(site, monkeypatch):
    def drip(handler):
        handler.wfile.write(b"HTTP/1.0 200 OK\r\nServer: ")
        while not site.closing.wait(0.02):
            handler.wfile.write(b"x")

    site.special["/slow"] = drip
    monkeypatch.setattr(web, "PATIENCE_S", 0.2)
    with pytest.raises(Unreachable, match="no answer in time"):
        web.Download(f"{site.url}/slow")


def test_a_password_goes_with_a_seek_and_a_redirect_may_name_any_letters(site):
    logins = []

    def redirect(handler):
        handler.wfile.write("HTTP/1.0 302 Found\r\nLocation: /café 1\r\n\r\n".encode())

    def episode(handler):
        logins.append(handler.headers["Authorization"])
        handler.wfile.write(b"HTTP/1.0 206 OK\r\nContent-Length: 4\r\n\r\nabcd")

    site.special |= {"/moved": redirect, "/caf%C3%A9%201": episode}
    with web.Download(site.url.replace("//", "//me:p%40ss@") + "/moved") as download:
        download.seek(2)
        assert download.read(1)
    assert logins == ["Basic bWU6cEBzcw=="] * 2


def test_the_latest_episode_plays_and_its_place_outlasts_a_restart(deck, site):
    write_song(site.folder / "new.mp3", [300, 400, 500], 5)
    write_song(site.folder / "old.m4a", 800, 2)
    podcasts = feed(site, ("Old", 1, f"{site.url}/old.m4a"), ("New", 9, f"{site.url}/new.mp3"))
    first = deck(podcasts=podcasts)
    first.jukebox.command("play", "the daily podcast")
    assert pitch(first.hear(9)[:RATE]) == 300
    assert first.jukebox.status().title == "New"
    first.jukebox.close()
    second = deck(podcasts=podcasts)
    second.jukebox.command("play", "podcast")
    assert second.pitch() == 400

    second.jukebox.surround(Surroundings(ducked=True))
    place = second.jukebox.status().position_s
    assert not second.hear(2)[RATE // 10 :].any()
    assert second.jukebox.status().position_s == pytest.approx(place, abs=0.15)
    second.jukebox.surround(Surroundings())
    second.jukebox.command("pause")
    feed(site, ("Old", 1, f"{site.url}/old.m4a"), ("Newer", 12, f"{site.url}/none.mp3"))
    second.jukebox.command("play")
    assert (second.pitch(), second.jukebox.status().title) == (400, "New")
    second.jukebox.command("next")
    assert second.pitch() == 800


def test_an_endless_feed_is_read_only_as_far_as_the_limit(deck, site):
    write_song(site.folder / "a.mp3", 500, 2)
    podcasts = feed(site, ("One", 1, f"{site.url}/a.mp3"))
    opening = (site.folder / "feed").read_bytes().removesuffix(b"</channel></rss>")

    def endless(it):
        it.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + opening)
        while True:
            it.wfile.write(b"<item><description>" + b"words " * 2000 + b"</description></item>")

    site.special["/feed"] = endless
    deck = deck(podcasts=podcasts)
    deck.jukebox.command("play", "daily")
    assert deck.pitch() == 500


def test_radio_browser_is_asked_only_if_the_owner_allows_it(deck, site):
    write_song(site.folder / "a.aac", 500, 3)
    (site.folder / "json/stations").mkdir(parents=True)
    (site.folder / "json/servers").write_text(json.dumps([{"name": site.url.removeprefix("http://")}]))
    rows = [
        {"name": "Bad", "url_resolved": "file:///x"},
        {"name": "FIP\n", "url_resolved": f"{site.url}/a.aac"},
    ]
    (site.folder / "json/stations/search").write_text(json.dumps(rows))
    assert deck(radio_browser_url=site.url).jukebox.choose("fip radio", "station") is None
    assert not site.asked
    deck = deck(radio_browser=True, radio_browser_url=site.url)
    deck.jukebox.command("play", "fip radio")
    assert (deck.pitch(), deck.jukebox.status().album) == (500, "FIP")
    assert "name=fip&" in site.asked[1]
