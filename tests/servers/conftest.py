import pytest

from tests.servers.processes import INSTALLED, HomeAssistant, Llama, Mosquitto, VoiceHomeAssistant


@pytest.fixture(scope="session", autouse=True)
def installed():
    if not (INSTALLED / "home_assistant/.installed").exists():
        pytest.skip("needs the real servers; run scripts/test-servers")


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    with Llama(tmp_path_factory.mktemp("llama")) as server:
        yield server


@pytest.fixture(scope="module")
def broker(tmp_path_factory):
    with Mosquitto(tmp_path_factory.mktemp("mosquitto")) as server:
        yield server


@pytest.fixture(scope="module")
def home(tmp_path_factory, broker):
    with HomeAssistant(tmp_path_factory.mktemp("home"), broker) as server:
        yield server


@pytest.fixture(scope="module")
def voice_home(tmp_path_factory):
    with VoiceHomeAssistant(tmp_path_factory.mktemp("home")) as server:
        yield server
