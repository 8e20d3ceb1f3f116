"""Prints the packages that the test instance's components need. Runs in Home Assistant's environment."""

import json
from pathlib import Path

import homeassistant

COMPONENTS = Path(homeassistant.__file__).parent / "components"

for component in ("conversation", "http", "mqtt", "hassio", "file_upload"):
    manifest = json.loads((COMPONENTS / component / "manifest.json").read_text())
    for pin in manifest.get("requirements", ()):
        print(pin)
