"""The speaker's page as a program sees it, and as a browser on a small phone does."""

import contextlib
import json
import os
import shutil
from http.client import HTTPConnection

from selenium import webdriver


class Client:
    def __init__(self, port, token=""):
        self.port, self.token = port, token

    def send(self, method, path, body=None, **headers):
        """The response, and the connection's to close."""
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        usual = {"Content-Type": "application/json", "Authorization": f"Bearer {self.token}"}
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        data = body if body is None or isinstance(body, bytes) else json.dumps(body)
        connection.request(method, path, data, {**usual, **headers, "Connection": "close"})
        return connection.getresponse()

    def status(self, *request, **headers):
        with self.send(*request, **headers) as response:
            return response.status

    def call(self, method, path, body=None, expect=200):
        with self.send(method, f"/api/{path}", body) as response:
            answer = json.load(response)
        assert response.status == expect, answer
        return answer

    def pair(self, **secret):
        self.token = self.call("POST", "pair", {"name": "Test", **secret})["token"]
        return self

    def ask(self, text):
        return self.call("POST", "command", {"command": "ask", "text": text})["reply"]

    def state(self):
        return self.call("GET", "state")

    def events(self):
        with self.send("GET", "/api/events") as response, contextlib.suppress(OSError):
            while line := response.fp.readline():
                if line.startswith(b"data: "):
                    yield json.loads(line[6:])


@contextlib.contextmanager
def phone_browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    assert chromium and driver, "install chromium and chromium-driver, or run scripts/setup --tests"
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    quiet = ["disable-background-networking", "disable-component-update", "disable-sync", "disable-quic"]
    only_here = "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    for flag in [
        "headless",
        "disable-gpu",
        "no-first-run",
        only_here,
        *quiet,
        *["no-sandbox"] * (os.geteuid() == 0),
    ]:
        options.add_argument(f"--{flag}")
    screen = {"width": 360, "height": 740, "pixelRatio": 2, "touch": False}
    options.add_experimental_option("mobileEmulation", {"deviceMetrics": screen})
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser
