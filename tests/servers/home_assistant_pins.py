"""Prints the packages that the test instance's components need. Runs in Home Assistant's environment."""

import json
from pathlib import Path

import homeassistant

COMPONENTS = Path(homeassistant.__file__).parent / "components"

wanted = ["conversation", "http", "mqtt", "hassio", "file_upload", "esphome", "zeroconf", "local_todo"]
wanted += ["assist_satellite", "usb"]
pins = set()
for component in wanted:
    manifest = json.loads((COMPONENTS / component / "manifest.json").read_text())
    pins.update(manifest.get("requirements", ()))
    wanted += [name for name in manifest.get("dependencies", ()) if name not in wanted]
print(*sorted(pins), sep="\n")
