"""Just enough of Home Assistant to fail at a chosen moment. Its answers have the real one's shapes."""

import json
import threading
from contextlib import suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from heedful.config.integrations import HomeAssistantSettings
from tests.fakes.servers import PATIENCE_S

TOKEN = "hunter2"
ACTING = ("conversation/process", "call_service")


def matched(intent, *targets):
    return {"match": True, "intent": {"name": intent}, "targets": {t: {"matched": True} for t in targets}}


class FlakyHome:
    def __init__(self, folder):
        self.readings = {
            "turn off the lamp": matched("HassTurnOff", "light.lamp"),
            "unlock the front door": matched("HassTurnOff", "lock.front_door"),
        }
        self.states = {"light.lamp": "on", "lock.front_door": "locked"}
        self.faults = {}  # by command: "hang up", "stall", "error", "garble" or "crash"
        self.commands = []
        self.version = "2026.3.0"
        self.token_file = folder / "token"
        self.token_file.write_text(TOKEN)
        self._server = serve(self._serve, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._server.socket.getsockname()[1]}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._server.shutdown()

    def settings(self, **more):
        return HomeAssistantSettings(self.url, self.token_file, **{"timeout_s": PATIENCE_S, **more})

    def acts(self):
        return [command for command in self.commands if command["type"] in ACTING]

    def _serve(self, connection):
        with suppress(ConnectionClosed):
            connection.send(['{"type": ', '"auth_required"}'])
            valid = json.loads(connection.recv())["access_token"] == TOKEN
            verdict = "auth_ok" if valid else "auth_invalid"
            connection.send(json.dumps({"type": verdict, "ha_version": self.version}))
            for command in map(json.loads, connection):
                self.commands.append(command)
                fault = self.faults.get(command["type"])
                if fault == "hang up":
                    return
                if fault == "garble":
                    connection.send("{")
                elif fault != "stall":
                    for message in self._answers(command, fault):
                        connection.send(json.dumps({"id": command["id"], **message}))

    def _answers(self, command, fault):
        result = {
            "results": [self.readings.get(sentence) for sentence in command.get("sentences", ())],
            "response": {"response_type": "action_done", "speech": {"plain": {"speech": "Turned it off"}}},
        }
        if fault == "crash":
            speech = {"plain": {"speech": "ValueError: Template error: int got invalid input"}}
            result["response"], fault = {"response_type": "error", "speech": speech}, None
        yield {"type": "result", "success": not fault, "result": result}
        if command["type"] == "subscribe_entities":
            yield {
                "type": "event",
                "event": {"a": {name: {"s": state} for name, state in self.states.items()}},
            }
