"""A list against a real Home Assistant's to-do list."""

from contextlib import closing

import pytest

from heedful.config.integrations import HomeAssistantSettings
from heedful.config.settings import Settings
from heedful.service.connections import check_connections
from heedful.service.todo.attachment import attach_todo
from heedful.store.store import Store
from heedful.system_clock import SystemClock
from tests.rig.waiting import wait_for

pytestmark = pytest.mark.long


def test_changes_on_either_side_arrive_also_after_an_absence(voice_home, tmp_path):
    home, shop = voice_home, {"entity_id": "todo.shop"}
    lists = {"gift": "todo.missing", "Groceries": "todo.shop"}
    settings = Settings(home_assistant=HomeAssistantSettings(home.url, home.token_file, lists=lists))

    def theirs(status="needs_action"):
        items = home.ask("todo.get_items", status=status, **shop)["todo.shop"]["items"]
        return sorted(item["summary"] for item in items)

    def both_have(*texts):
        wait_for(lambda: theirs() == sorted(item.text for item in store.lists.items("shopping")) == [*texts])

    with closing(Store(tmp_path, SystemClock())) as store:
        milk, eggs = store.lists.add("shopping", ["milk", "eggs"])
        store.lists.add("gift", ["kite"])
        home.act("todo.add_item", item="crème fraîche", **shop)
        with closing(attach_todo(store, settings)):
            both_have("crème fraîche", "eggs", "milk")
            home.act("todo.update_item", item="crème fraîche", status="completed", **shop)
            both_have("eggs", "milk")
            store.lists.bin_items([milk])
            both_have("eggs")
            assert theirs("completed") == ["crème fraîche", "milk"]

        home.act("todo.add_item", item="jam", **shop)
        store.lists.add("shopping", ["rice"])
        with closing(attach_todo(store, settings)):
            both_have("eggs", "jam", "rice")
            home.stop()
            store.lists.bin_items([eggs])
            store.lists.add("shopping", ["tea"])
            home.start()
            home.act("todo.update_item", item="jam", rename="plum jam", **shop)
            both_have("plum jam", "rice", "tea")
        assert [item.text for item in store.lists.items("gift")] == ["kite"]
    [connection] = check_connections(settings)
    assert not connection.ok and "todo.missing" in connection.detail
