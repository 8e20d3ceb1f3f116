import numpy as np
import pytest

from heedful.config.integrations import WyomingSettings
from heedful.config.settings import Settings
from heedful.hearing.remote import RemoteRecogniser, frame, read_frame
from tests.fakes.servers import PATIENCE_S, TcpServer, closed_port

AUDIO = np.full(16_000, 0.1, np.float32)


def recogniser(port, timeout_s=PATIENCE_S, **more):
    return RemoteRecogniser(
        Settings(wyoming=WyomingSettings(f"tcp://127.0.0.1:{port}", timeout_s=timeout_s)), **more
    )


def answering(answer):
    def serve(connection):
        with connection.makefile("rb") as stream:
            while read_frame(stream)[0] != "audio-stop":
                pass
        connection.sendall(answer)

    return TcpServer(serve)


@pytest.mark.parametrize(
    ("answer", "text"),
    [
        (
            frame("transcript-chunk", {"text": "Se"}, b"xx") + frame("transcript", {"text": " Set  it."}),
            "Set it.",
        ),
        ('{"type": "transcript", "data": {"text": "café\\u001b\\nnoir"}}\n'.encode(), "café noir"),
        (frame("transcript", {"text": " . "}), None),
        (frame("transcript", {"text": 7}), None),
        (frame("transcript", {"text": "la " * 2000}), None),
        (frame("transcript", {"text": "cut short"})[:-4], None),
        (frame("error", {"text": "no model"}), None),
        (b'{"type": "transcript", "payload_length": 999999999999}\n', None),
        (b"HTTP/1.1 400 Bad Request\r\n", None),
        (b"", None),
    ],
    ids=range(10),
)
def test_only_real_words_replace_the_local_transcript(answer, text):
    with answering(answer) as server:
        assert recogniser(server.port).transcribe(AUDIO) == text


def test_a_late_server_is_cancelled_and_then_rested_for_longer_each_time(caplog):
    now = 0.0
    with TcpServer() as server:
        remote = recogniser(server.port, 0.05, monotonic=lambda: now)
        asked_at = []
        exchange = remote.exchange
        remote.exchange = lambda *arguments: (asked_at.append(now), exchange(*arguments))[1]
        for now in range(0, 120, 5):  # noqa: B007
            assert remote.transcribe(AUDIO) is None
        assert asked_at == [0, 5, 20, 50, 110]
    assert len(caplog.records) == 1


def test_a_refusal_costs_nothing_so_the_server_is_asked_again_at_once():
    with closed_port() as port, answering(frame("transcript", {"text": "back"})) as server:
        remote = recogniser(port, monotonic=lambda: 0.0)
        assert [remote.transcribe(AUDIO) for _ in range(3)] == [None] * 3
        remote.exchange = recogniser(server.port).exchange
        assert remote.transcribe(AUDIO) == "back"
