import pytest

from heedful.config.settings import Settings
from heedful.network import Link
from heedful.replies.home_assistant.client import Session
from heedful.service.connections import check_connections
from tests.fakes.home_assistant import FlakyHome
from tests.fakes.servers import PATIENCE_S


@pytest.mark.parametrize(
    ("version", "sent"),
    [("2025.12.4", None), ("2026.2.3", None), ("2026.3.0b1", "abc"), ("2026.12.2", "abc")],
)
def test_a_device_is_named_only_to_a_version_that_takes_one(tmp_path, version, sent):
    with FlakyHome(tmp_path) as home, Link(PATIENCE_S) as link:
        home.version = version
        settings = Settings(home_assistant=home.settings(device_id="abc"))
        session = Session(settings, link)
        session.dry_run(["turn off the lamp"])
        session.process("turn off the lamp")
        assert [command.get("device_id") for command in home.commands] == [sent, sent]
        [connection] = check_connections(settings)
    assert (connection.ok, "device_id" in connection.detail) == (bool(sent), not sent)
