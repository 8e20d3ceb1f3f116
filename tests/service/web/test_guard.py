import socket
import ssl
from contextlib import ExitStack
from http.client import HTTPSConnection

import pytest

from heedful.config.places import state_directory
from heedful.errors import ConfigError
from heedful.service import doorway
from heedful.service.web import guard, pairing, server
from heedful.store.phones import MAX_TRIES, VALID_S, Phones
from tests.fakes.servers import self_signed
from tests.replies.talking import HandClock
from tests.rig.waiting import wait_for

PRIVATE = [
    *(("GET", path) for path in ("state", "events", "settings", "backup", "doctor", "explain")),
    *(("POST", path) for path in ("command", "items", "alarms", "timers", "announce", "bin/1/restore")),
    *(("DELETE", path) for path in ("items/1", "alarms/1", "phones/1")),
    ("PATCH", "settings"),
]


def test_nothing_but_the_empty_page_is_given_before_pairing(site):
    stranger = site.stranger()
    for token in ("", "guess"):
        stranger.token = token
        assert {stranger.status(method, f"/api/{path}") for method, path in PRIVATE} == {401}
    with stranger.send("GET", "/") as page:
        assert page.status == 200
        assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]


def test_a_link_works_once_and_no_secret_is_stored(site):
    link = site.phones.offer("link")
    for _ in range(MAX_TRIES):
        site.stranger().call("POST", "pair", {"link": "guess"}, expect=403)
    phone = site.stranger().pair(link=link)
    site.stranger().call("POST", "pair", {"link": link}, expect=403)
    stored = b"".join(file.read_bytes() for file in state_directory().glob("*-wal"))
    assert phone.state()["phones"][0]["id"].encode() in stored
    assert link.encode() not in stored and phone.token.encode() not in stored


def test_a_spoken_code_pairs_unless_its_tries_are_used_up(site, phone):
    def code():
        return phone.ask("pair my phone").partition(".")[0]

    site.stranger().pair(code=code())
    site.stranger().pair(code=code().translate(str.maketrans("0123456789", "０１２３４５６７８９")))
    spoilt = code()
    for _ in range(MAX_TRIES):
        site.stranger().call("POST", "pair", {"code": "1"}, expect=403)
    site.stranger().call("POST", "pair", {"code": spoilt}, expect=403)


@pytest.mark.parametrize("kind", ["link", "code"])
def test_an_offer_goes_stale(site, kind):
    phones = Phones(site.live.store, clock := HandClock())
    secret = phones.offer(kind)
    clock.advance(VALID_S[kind] + 1)
    assert phones.pair(kind, secret, "Late") is None


def test_a_stranger_cannot_keep_the_button(site):
    assert not site.live.claims_press()
    site.live.speaker.state.fault = None
    claimed = []
    for _ in range(pairing.BUTTON_CODES_AN_HOUR + 2):
        site.stranger().call("POST", "pair/ask", {})
        claimed += [site.live.claims_press(), site.live.claims_press()]
    assert sum(claimed) == pairing.BUTTON_CODES_AN_HOUR


def test_other_sites_cannot_act_through_a_paired_browser(site, phone):
    request, own = ("POST", "/api/items", {"list": "shopping", "text": "milk"}), f"127.0.0.1:{site.port}"
    for origin in ("http://example.com", "null", "http://127.0.0.1:1", f"http://{own}.example.com"):
        assert phone.status(*request, Origin=origin) == 403
    assert phone.status("GET", "/api/backup", Sec_Fetch_Site="same-site") == 403
    assert phone.status(*request, Content_Type="text/plain") == 415
    for host in ("example.com", "127.0.0.1.example.com", "[oops"):
        assert phone.status(*request, Host=host, Origin=f"http://{host}") == 421
    assert phone.state()["lists"] == []
    for host in (own, "Kitchen.home.arpa:8480"):
        assert phone.status(*request, Host=host, Origin=f"http://{host}") == 200


def test_a_removed_phone_loses_its_stream_and_its_token(site, phone):
    events = phone.events()
    own_id = next(events)["phone"]
    site.phone().call("DELETE", f"phones/{own_id}")
    site.live.store.lists.add("gift", ["kite"])
    assert "kite" not in str(list(events))
    phone.call("GET", "state", expect=401)


def test_only_everyday_settings_and_shared_commands_are_reached(site, phone):
    for key in ("commands", "skills.folders", "voice.file", "llm.key_file", "web.listen", "wake"):
        assert "configuration file" in phone.call("PATCH", "settings", {key: "x"}, expect=400)["error"]
    for name in ("press", "notes", "forget", None, []):
        phone.call("POST", "command", {"command": name}, expect=400)
    assert site.changes == []


def test_rubbish_gets_a_reason(phone):
    for body in (b"", b"[]", b"\xff{", b"[" * 50_000):
        assert "JSON" in phone.call("POST", "items", body, expect=400)["error"]
    assert "limit" in phone.call("POST", "items", {"text": "x" * 65_000}, expect=413)["error"]


def test_a_phone_that_floods_is_slowed(phone, monkeypatch):
    monkeypatch.setattr(guard, "REQUESTS_A_SECOND", 0.01)
    monkeypatch.setattr(guard, "_BURST", 3.5)
    assert [phone.status("GET", "/api/state") for _ in range(4)] == [200, 200, 200, 429]


def test_a_crowd_is_refused_and_strangers_are_shown_out(site, phone, monkeypatch):
    events = phone.events()
    with ExitStack() as stack:

        def connect(host):
            address = ("127.0.0.1", site.port)
            return stack.enter_context(socket.create_connection(address, 30, (f"127.0.0.{host}", 0)))

        next(events)
        for _ in range(server.MAX_CONNECTIONS_A_HOST):
            connect(2).sendall(b"GET / HTT")
        assert b" 503 " in connect(2).recv(100)
        monkeypatch.setattr(doorway, "STRANGER_S", 0.1)
        assert connect(3).recv(100) == b""
        monkeypatch.undo()
        site.live.store.lists.add("shopping", ["milk"])
        assert any("milk" in str(event) for event in events)
    wait_for(lambda: phone.status("GET", "/api/state") == 200)


def test_an_address_that_keeps_calling_unpaired_is_turned_away(site, phone, monkeypatch):
    def status(host):
        with socket.create_connection(("127.0.0.1", site.port), 30, (f"127.0.0.{host}", 0)) as client:
            client.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
            return int(client.recv(12).split()[1])

    monkeypatch.setattr(doorway, "STRANGERS_A_SECOND", 0.001)
    monkeypatch.setattr(doorway, "_STRANGERS_AT_ONCE", 3.5)
    assert [status(host) for host in (2, 2, 2, 2, 3)] == [200, 200, 200, 503, 200]
    assert {phone.status("GET", "/api/state") for _ in range(6)} == {200}


def test_the_owners_certificate_is_used(open_site, tmp_path):
    certificate, key = self_signed(tmp_path)[:2]
    site = open_site(certificate_file=certificate, key_file=key)
    secure = HTTPSConnection("127.0.0.1", site.port, context=ssl.create_default_context(cafile=certificate))
    body = f'{{"link": "{site.phones.offer("link")}"}}'
    secure.request("POST", "/api/pair", body, {"Content-Type": "application/json"})
    with secure.getresponse() as response:
        assert {"Secure", "HttpOnly", "SameSite=Strict"} <= set(response.headers["Set-Cookie"].split("; "))
    with pytest.raises(ConfigError, match="PEM certificate"):
        open_site(certificate_file=certificate)
