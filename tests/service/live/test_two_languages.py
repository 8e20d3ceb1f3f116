"""A second language comes and goes while the daemon runs."""

import re
import signal

import pytest

from heedful.errors import HeedfulError
from tests.rig.service import Daemon
from tests.rig.virtual_card import VirtualCard
from tests.rig.waiting import wait_for

pytestmark = pytest.mark.realtime


def test_a_reload_adds_a_language_and_a_bad_one_changes_nothing(tmp_path):
    with VirtualCard() as card, Daemon(card, tmp_path) as daemon:

        def reload(added):
            daemon.config.write_text(f"{english}{added}")
            daemon.process.send_signal(signal.SIGHUP)

        english = daemon.config.read_text()
        daemon.wait_until("idle")
        with pytest.raises(HeedfulError, match="'ko' is not a language of this speaker"):
            daemon.call("say", text="밥 먹자.", language="ko")

        reload('wake.languages.computer = "kr"')
        wait_for(lambda: "keeping the old configuration" in daemon.log(), "the refusal")
        reload('wake.languages.computer = "ko"')
        wait_for(lambda: 'ko after "computer"' in daemon.status().get("languages", ""), "Korean")
        daemon.wait_until("idle")

        assert "milk" in daemon.ask("add milk to the shopping list")
        assert re.search("[가-힣]", daemon.run("ask", "--language", "ko", "쇼핑 목록 삭제해 줘"))
        assert not re.search("[가-힣]", daemon.ask("yes"))
        (waiting,) = re.findall(r"^ *(\d+)", daemon.run("pending"), re.MULTILINE)
        assert re.search("[가-힣]", daemon.run("confirm", waiting))
        daemon.run("say", "--language", "ko", "밥 먹자.")
        wait_for(lambda: daemon.history()[-1]["text"] == "밥 먹자.", "the announcement")
