"""Has hatchling run `build.py`: in place for an editable install, and apart from the sources for a wheel."""

import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class NativeHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        command = [sys.executable, str(Path(self.root, "native/build.py"))]
        if version != "editable":
            self._folder = tempfile.TemporaryDirectory()  # lasts as long as the hook
            command.append(f"{self._folder.name}/_native.abi3.so")
            build_data["force_include"][command[-1]] = "heedful/audio/_native.abi3.so"
        subprocess.run(command, check=True)
        build_data["pure_python"] = False
        build_data["tag"] = f"cp311-abi3-{sysconfig.get_platform().replace('-', '_').replace('.', '_')}"
