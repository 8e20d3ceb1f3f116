"""A real Home Assistant with a small house: home_assistant_instance.py FOLDER PORT MQTT_PORT.

Runs in Home Assistant's environment. Only the devices are made up. Each service call is appended to
FOLDER/calls.jsonl, and the tokens are written last, when it is ready.
"""

import asyncio
import json
import signal
import sys
from pathlib import Path

from homeassistant import bootstrap, config_entries, core, core_config, loader
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.components.http.config import async_get_and_load_store
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import area_registry, device_registry, entity_registry
from homeassistant.setup import async_setup_component

# id: name, state, room, device class
HOUSE = {
    "light.kitchen": ("Kitchen Light", "on", "Kitchen", None),
    "light.lamp": ("Lamp", "on", "Lounge", None),
    "light.porch": ("Porch Light", "unavailable", None, None),
    "light.patio": ("Patio", "on", None, None),
    "lock.patio": ("Patio", "locked", None, None),
    "switch.fountain": ("Fountain", "off", None, None),
    "switch.gate_relay": ("Gate Relay", "off", None, None),
    "lock.front_door": ("Front Door", "locked", "Hall", None),
    "lock.side_door": ("Side Door", "locked", "Hall", None),
    "lock.safe": ("Safe", "locked", "Hall", None),
    "lock.shed": ("Shed", "unlocked", None, None),
    "lock.cellar": ("Cellar", "unlocked", None, None),
    "cover.garage_door": ("Garage Door", "closed", "Garage", "garage"),
    "cover.drive": ("Drive", "closed", None, "gate"),
    "cover.hatch": ("Hatch", "closed", None, None),
    "cover.blinds": ("Blinds", "closed", "Lounge", "blind"),
    "scene.movie_night": ("Movie Night", "unknown", None, None),
    "scene.bedtime": ("Bedtime", "unknown", None, None),
    "script.leaving": ("Leaving", "off", None, None),
    "button.buzzer": ("Buzzer", "unknown", None, None),
    "alarm_control_panel.house": ("House Alarm", "armed_away", None, None),
    "light.zh": ("台灯", "on", None, None),
    "lock.zh": ("前门", "locked", None, None),
    "cover.zh": ("车库门", "closed", "garage", None),
    "light.ko": ("스탠드", "on", None, None),
    "lock.ko": ("현관문", "locked", None, None),
    "cover.ko": ("차고문", "closed", "garage", None),
}
HIDDEN, FAILING, JAMMING = "lock.safe", "lock.shed", "lock.cellar"
SERVICES = {
    "light.turn_on": "on",
    "light.turn_off": "off",
    "switch.turn_on": "on",
    "switch.turn_off": "off",
    "lock.lock": "locked",
    "lock.unlock": "unlocked",
    "cover.open_cover": "opening",
    "cover.close_cover": "closed",
    "cover.set_cover_position": "open",
    "scene.turn_on": None,
    "script.turn_on": None,
    "button.press": None,
    "alarm_control_panel.alarm_disarm": "disarmed",
}
SENTENCES = """
language: en
intents:
  StandDown:
    data:
      - sentences: ["(disarm|stand down) the (house|alarm)"]
"""
DISARM = {"action": "alarm_control_panel.alarm_disarm", "target": {"entity_id": "alarm_control_panel.house"}}


def trigger(sentence, service, entity, response):
    return {
        "triggers": {"trigger": "conversation", "command": sentence},
        "actions": [
            {"action": service, "target": {"entity_id": entity}},
            {"set_conversation_response": response},
        ],
    }


def configuration(port):
    return {
        "http": {"server_host": "127.0.0.1", "server_port": port},
        "intent_script": {"StandDown": {"action": DISARM, "speech": {"text": "Disarmed"}}},
        "automation": [
            trigger("let the guests in", "lock.unlock", "lock.front_door", "Welcome"),
            trigger("start the party", "light.turn_on", "light.lamp", "Enjoy the party"),
        ],
    }


def furnish(hass, calls):
    for entity, (name, state, room, device_class) in HOUSE.items():
        domain, key = entity.split(".")
        entities = entity_registry.async_get(hass)
        entities.async_get_or_create(domain, "test", key, suggested_object_id=key, original_name=name)
        if room:
            area = area_registry.async_get(hass).async_get_or_create(room)
            entities.async_update_entity(entity, area_id=area.id)
        kind = {"device_class": device_class} if device_class else {}
        hass.states.async_set(entity, state, {"friendly_name": name, "supported_features": 15, **kind})
        async_expose_entity(hass, "conversation", entity, entity != HIDDEN)

    async def perform(call):
        service, targets = f"{call.domain}.{call.service}", call.data["entity_id"]
        for entity in [targets] if isinstance(targets, str) else targets:
            if entity not in HOUSE:
                await originals[service].job.target(call)
                return
            with calls.open("a") as file:
                print(json.dumps([service, entity]), file=file)
            if entity == FAILING:
                await asyncio.sleep(0.5)  # longer than the conversation API waits
                raise HomeAssistantError("the motor stalled")
            if state := "jammed" if entity == JAMMING else SERVICES[service]:
                hass.states.async_set(entity, state, hass.states.get(entity).attributes)

    originals = {}
    for service in SERVICES:
        domain, name = service.split(".")
        originals[service] = hass.services.async_services_for_domain(domain).get(name)
        hass.services.async_register(domain, name, perform)


async def join_broker(hass, port):
    entry = config_entries.ConfigEntry(
        domain="mqtt",
        data={"broker": "127.0.0.1", "port": port},
        options={},
        title="broker",
        source="user",
        version=1,
        minor_version=2,
        unique_id=None,
        discovery_keys={},
        subentries_data=None,
    )
    await hass.config_entries.async_add(entry)


def place_speaker(hass, path):
    devices = device_registry.async_get(hass)
    entry = hass.config_entries.async_entries("mqtt")[0]
    speaker = devices.async_get_or_create(config_entry_id=entry.entry_id, identifiers={("test", "speaker")})
    devices.async_update_device(speaker.id, area_id="kitchen")
    path.write_text(speaker.id)


async def write_token(hass, path, group):
    user = await hass.auth.async_create_user(path.name, group_ids=[group])
    refresh = await hass.auth.async_create_refresh_token(user, "http://127.0.0.1/")
    path.with_suffix(".part").write_text(hass.auth.async_create_access_token(refresh) + "\n")
    path.with_suffix(".part").rename(path)


async def serve(hass, folder):
    await hass.async_start()
    # A port from YAML is only on trial: after five minutes it would restart without it.
    (await async_get_and_load_store(hass)).async_cancel_revert()
    await write_token(hass, folder / "admin-token", "system-admin")
    await write_token(hass, folder / "token", "system-users")
    stopping = asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stopping.set)
    await stopping.wait()
    await hass.async_stop()


async def main(folder, port, mqtt_port):
    (folder / "configuration.yaml").touch()
    (folder / "custom_sentences/en").mkdir(parents=True, exist_ok=True)
    (folder / "custom_sentences/en/house.yaml").write_text(SENTENCES)
    config = configuration(port)
    hass = core.HomeAssistant(str(folder))
    loader.async_setup(hass)
    hass.config.skip_pip = True
    hass.config_entries = config_entries.ConfigEntries(hass, config)
    await bootstrap.async_load_base_functionality(hass)
    await core_config.async_process_ha_core_config(hass, {})
    for component in (
        *("homeassistant", "http", "auth", "websocket_api", "api", "conversation", "intent_script"),
        *("automation", "lock", "cover", "light", "switch", "button", "number", "notify", "mqtt"),
    ):
        assert await async_setup_component(hass, component, config), component
    if not hass.config_entries.async_entries("mqtt"):
        await join_broker(hass, mqtt_port)
    furnish(hass, folder / "calls.jsonl")
    place_speaker(hass, folder / "device")
    await serve(hass, folder)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])))
