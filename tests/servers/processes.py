"""Starts and stops the real servers, on loopback and one thread each."""

import json
import os
import socket
import subprocess
from contextlib import suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from tests.fakes.servers import free_port
from tests.rig.waiting import wait_for

HERE = Path(__file__).parent
INSTALLED = Path(os.environ.get("HEEDFUL_SERVERS") or HERE.parent.parent / ".servers")
ENVIRONMENT = {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "HF_HUB_OFFLINE": "1"}


class Server:
    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()
        self.process = None

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *exception):
        self.stop()

    def start(self):
        with (self.folder / "log").open("a") as log:
            command = [str(word) for word in self.command()]
            self.process = subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | ENVIRONMENT)
        wait_for(self._came_up, timeout_s=300)

    def stop(self, kill=False):
        if self.process:
            self.process.kill() if kill else self.process.terminate()
            try:
                self.process.wait(30)
            except subprocess.TimeoutExpired:
                self.process.kill()
                self.process.wait()

    def ready(self):
        socket.create_connection(("127.0.0.1", self.port)).close()
        return True

    def http(self, path, body=None, token=""):
        return json.loads(self.text(path, body, token))

    def text(self, path, body=None, token=""):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            connection.request("GET" if body is None else "POST", path, body and json.dumps(body), headers)
            return connection.getresponse().read().decode()
        finally:
            connection.close()

    def _came_up(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()[-3000:]
        with suppress(OSError, HTTPException):
            return self.ready()
        return False


class Llama(Server):
    def __init__(self, folder, *options):
        super().__init__(folder)
        self.options = options
        self.url = f"http://127.0.0.1:{self.port}/v1"

    def command(self):
        return [
            *(INSTALLED / "llama/bin/llama-server", "--model", INSTALLED / "models/chat.gguf"),
            *(
                "--host",
                "127.0.0.1",
                "--port",
                self.port,
                "--threads",
                1,
                "--offline",
                "--metrics",
                "--batch-size",
                64,
            ),
            *("--ctx-size", 4096, "--parallel", 2, "--kv-unified", "--cache-ram", 0, *self.options),
        ]

    def ready(self):
        return self.http("/health").get("status") == "ok"

    def busy(self):
        return any(slot["is_processing"] for slot in self.http("/slots"))


class Mosquitto(Server):
    def __init__(self, folder, settings="allow_anonymous true"):
        super().__init__(folder)
        self.url = f"mqtt://127.0.0.1:{self.port}"
        (folder / "mosquitto.conf").write_text(f"user root\nlistener {self.port} 127.0.0.1\n{settings}\n")

    def command(self):
        return [INSTALLED / "mosquitto/sbin/mosquitto", "-c", self.folder / "mosquitto.conf"]


class HomeAssistant(Server):
    def __init__(self, folder, broker):
        super().__init__(folder)
        self.broker = broker
        self.url = f"http://127.0.0.1:{self.port}"
        self.token_file = folder / "token"

    def command(self):
        self.token_file.unlink(missing_ok=True)
        python = INSTALLED / "home_assistant/bin/python"
        return [python, "-P", HERE / "home_assistant_instance.py", self.folder, self.port, self.broker.port]

    def ready(self):
        return self.token_file.exists() and super().ready()

    def api(self, path, body=None):
        return self.http(f"/api/{path}", body, (self.folder / "admin-token").read_text().strip())

    def take_calls(self):
        """The service calls since this was last asked."""
        path = self.folder / "calls.jsonl"
        lines = path.read_text().splitlines() if path.exists() else []
        path.unlink(missing_ok=True)
        return sorted(tuple(json.loads(line)) for line in lines)


class VoiceHomeAssistant(HomeAssistant):
    def __init__(self, folder):
        super().__init__(folder, None)

    def command(self):
        self.token_file.unlink(missing_ok=True)
        python = INSTALLED / "home_assistant/bin/python"
        return [python, "-P", HERE / "home_assistant_voice.py", self.folder, self.port]

    def act(self, service, **data):
        self.api(f"services/{service.replace('.', '/')}", data)

    def ask(self, service, **data):
        return self.api(f"services/{service.replace('.', '/')}?return_response", data)["service_response"]


class Whisper(Server):
    def command(self):
        return [
            *(INSTALLED / "wyoming/bin/python", "-m", "wyoming_faster_whisper", "--data-dir", self.folder),
            *("--model", INSTALLED / "models/whisper-base", "--stt-library", "faster-whisper"),
            *("--uri", f"tcp://127.0.0.1:{self.port}", "--cpu-threads", 1, "--beam-size", 1),
            *("--compute-type", "int8", "--language", "en"),
        ]
