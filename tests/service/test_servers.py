from heedful.config.integrations import LlmSettings, MqttSettings, WyomingSettings
from heedful.config.settings import Settings
from heedful.service.mqtt.attachment import attach_mqtt
from heedful.service.servers import server_states
from tests.fakes.handle import RecordingHandle
from tests.fakes.servers import TcpServer, closed_port
from tests.rig.waiting import wait_for


def test_the_status_names_a_server_or_broker_that_is_away():
    with TcpServer() as wyoming, closed_port() as port:
        settings = Settings(
            llm=LlmSettings(f"http://127.0.0.1:{port}"),
            mqtt=MqttSettings(f"mqtt://127.0.0.1:{port}"),
            wyoming=WyomingSettings(f"tcp://127.0.0.1:{wyoming.port}"),
        )
        bridge = attach_mqtt(RecordingHandle(), settings)
        wait_for(lambda: "cannot connect" in server_states(settings, [bridge])["mqtt"])
        states = server_states(settings, [bridge])
        bridge.close()
    assert states["llm"] == f"cannot reach 127.0.0.1:{port}: Connection refused"
    assert states["wyoming"] == "reachable"
    assert server_states(Settings(), []) == {}
