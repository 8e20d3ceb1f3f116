"""A real Home Assistant that finds ESPHome devices and has a to-do list: home_assistant_voice.py FOLDER PORT.

Runs in Home Assistant's environment, with mDNS on loopback only. Its speech engines and its agent are
stand-ins: the recogniser writes what it is sent to FOLDER/answer.pcm, and the agent notes each turn among the
calls. The house is that of home_assistant_instance.py.
"""

import asyncio
import json
import runpy
import sys
from pathlib import Path

from homeassistant import bootstrap, config_entries, core, core_config, loader
from homeassistant.helpers import device_registry, intent
from homeassistant.setup import async_setup_component

INSTANCE = runpy.run_path(str(Path(__file__).with_name("home_assistant_instance.py")))


async def add_speech_engines(hass, folder):
    from homeassistant.components import assist_pipeline, conversation, stt, tts

    class Recogniser(stt.SpeechToTextEntity):
        _attr_name = "Stand in"
        supported_languages = ("en",)
        supported_formats = (stt.AudioFormats.WAV,)
        supported_codecs = (stt.AudioCodecs.PCM,)
        supported_bit_rates = (stt.AudioBitRates.BITRATE_16,)
        supported_sample_rates = (stt.AudioSampleRates.SAMPLERATE_16000,)
        supported_channels = (stt.AudioChannels.CHANNEL_MONO,)

        async def async_process_audio_stream(self, metadata, stream):
            (folder / "answer.pcm").write_bytes(b"".join([chunk async for chunk in stream]))
            return stt.SpeechResult("what it was sent", stt.SpeechResultState.SUCCESS)

    class Voice(tts.TextToSpeechEntity):
        _attr_name = "Stand in"
        _attr_supported_languages = ("en",)
        _attr_default_language = "en"

        async def async_get_tts_audio(self, message, language, options):
            return "mp3", b"never fetched"

    class Agent(conversation.ConversationEntity):
        _attr_name = "Stand in"
        supported_languages = ("en",)

        async def _async_handle_message(self, user_input, chat_log):
            with (folder / "calls.jsonl").open("a") as file:
                print(json.dumps(["agent", user_input.extra_system_prompt]), file=file)
            response = intent.IntentResponse(user_input.language)
            response.async_set_speech("The agent has seen to it.")
            return conversation.ConversationResult(response, chat_log.conversation_id)

    await hass.data[conversation.DATA_COMPONENT].async_add_entities([Agent()])
    await hass.data[stt.DATA_COMPONENT].async_add_entities([Recogniser()])
    await hass.data[tts.DATA_COMPONENT].async_add_entities([Voice()])
    await assist_pipeline.async_update_pipeline(
        hass,
        assist_pipeline.async_get_pipeline(hass),
        conversation_engine="conversation.stand_in",
        stt_engine="stt.stand_in",
        stt_language="en",
        tts_engine="tts.stand_in",
        tts_language="en",
    )


def add_test_services(hass):
    async def adopt(call):
        """As its owner would accept a discovered device. Gives the steps that were shown."""
        flows = hass.config_entries.flow
        while not (found := flows.async_progress_by_handler("esphome")):
            await asyncio.sleep(0.1)
        form, steps = found[0], []
        while step := form.get("step_id"):
            steps.append(step)
            form = await flows.async_configure(
                form["flow_id"], {"noise_psk": call.data["key"]} if step == "encryption_key" else {}
            )
            assert len(steps) < 5, form
        return {"source": found[0]["context"]["source"], "steps": steps}

    async def run_intent(call):
        entry = hass.config_entries.async_entries("esphome")[0]
        device = device_registry.async_entries_for_config_entry(
            device_registry.async_get(hass), entry.entry_id
        )[0]
        slots = {name: {"value": value} for name, value in call.data["slots"].items()}
        await intent.async_handle(hass, "test", call.data["intent"], slots, device_id=device.id)

    hass.services.async_register("test", "adopt", adopt, supports_response=core.SupportsResponse.ONLY)
    hass.services.async_register("test", "intent", run_intent)


async def main(folder, port):
    (folder / "configuration.yaml").touch()
    config = {"http": {"server_host": "127.0.0.1", "server_port": port}}
    hass = core.HomeAssistant(str(folder))
    loader.async_setup(hass)
    hass.config.skip_pip = True
    hass.config_entries = config_entries.ConfigEntries(hass, config)
    await bootstrap.async_load_base_functionality(hass)
    await core_config.async_process_ha_core_config(hass, {"internal_url": f"http://127.0.0.1:{port}"})

    from homeassistant.components import bluetooth, zeroconf

    zeroconf._async_get_zc_args = lambda _: {
        "ip_version": zeroconf.IPVersion.V4Only,
        "interfaces": ["127.0.0.1"],
    }
    bluetooth.async_remove_scanner = lambda *_: None
    hass.config.components.add("bluetooth")
    for component in (
        *("homeassistant", "http", "auth", "websocket_api", "api", "conversation", "media_source"),
        *("zeroconf", "assist_satellite", "esphome", "local_todo", "lock", "light"),
    ):
        assert await async_setup_component(hass, component, config), component
    await add_speech_engines(hass, folder)
    add_test_services(hass)
    INSTANCE["furnish"](hass, folder / "calls.jsonl")
    if not hass.config_entries.async_entries("local_todo"):
        await hass.config_entries.flow.async_init(
            "local_todo", context={"source": "user"}, data={"todo_list_name": "Shop"}
        )
    await INSTANCE["serve"](hass, folder)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), int(sys.argv[2])))
