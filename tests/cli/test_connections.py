import json

from heedful.cli.main import main
from heedful.hearing.remote import frame
from tests.fakes.home_assistant import FlakyHome
from tests.fakes.servers import ChatServer, TcpServer, closed_port, refuses


def test_with_nothing_configured_it_says_so(capsys):
    assert main(["connections"]) == 0
    assert "uses no network" in capsys.readouterr().out


def test_each_server_gets_a_line_with_the_cause(tmp_path, capsys):
    def speaks_only(connection):
        connection.recv(999)
        connection.sendall(frame("info", {"asr": [], "tts": [{}]}))

    with (
        ChatServer(refuses(404, "model 'x' not found")) as llm,
        FlakyHome(tmp_path) as home,
        closed_port() as broker,
        TcpServer(speaks_only) as wyoming,
    ):
        (tmp_path / "heedful.toml").write_text(f"""
            llm = {{url = "{llm.url}", timeout_s = 60}}
            home_assistant = {{url = "{home.url}", token_file = "token", timeout_s = 60}}
            mqtt.url = "mqtt://127.0.0.1:{broker}"
            wyoming = {{url = "tcp://127.0.0.1:{wyoming.port}", timeout_s = 30}}
        """)
        assert main(["connections", "--json", "--config", str(tmp_path / "heedful.toml")]) == 1
    assert [(line["ok"], line["detail"]) for line in json.loads(capsys.readouterr().out)] == [
        (False, "HTTP 404; check that llm.model names a model it has"),
        (True, "version 2026.3.0"),
        (False, "Connection refused"),
        (False, "it offers no speech-to-text; check the port in wyoming.url"),
    ]
