"""`heedful replay`, with a real server behind it."""

import json
import subprocess
import sys


def replay(scene, config, folder):
    """The scene's events and history."""
    (folder / "heedful.toml").write_text(f'[hearing]\nrecogniser = "moonshine"\n{config}')
    options = ["--steady", "--out", folder, "--config", folder / "heedful.toml"]
    subprocess.run([sys.executable, "-m", "heedful", "replay", scene, *options], check=True)
    events = (folder / scene.stem / "events.jsonl").read_text().splitlines()
    return list(map(json.loads, events)), json.loads((folder / scene.stem / "history.json").read_text())
