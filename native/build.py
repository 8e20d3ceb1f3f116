"""Compiles this folder into `heedful.audio._native`: `python native/build.py [OUTPUT]`.

CC and CFLAGS are honoured. The result suits every Python from 3.11 on, and every processor of its kind.
"""

import os
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path

HERE = Path(__file__).resolve().parent
IN_PLACE = HERE.parent / "daemon/heedful/audio/_native.abi3.so"
FLAGS = [
    *("-std=c11", "-shared", "-fPIC", "-fvisibility=hidden", "-pthread"),
    *("-D_GNU_SOURCE", "-DPy_LIMITED_API=0x030b0000"),
    *("-O3", "-fno-math-errno", "-fno-trapping-math"),  # lets loops with a root or a choice be vectorised
    "-ffp-contract=fast",  # a Pi multiplies and adds in one step
    *("-Wall", "-Wextra", "-Wshadow", "-Wvla", "-Wdouble-promotion", "-Wstrict-prototypes"),
]


def build(output: Path) -> None:
    compiler, own_flags = shlex.split(os.environ.get("CC") or "cc"), shlex.split(os.environ.get("CFLAGS", ""))
    headers = ["-I", str(HERE), "-isystem", sysconfig.get_path("include")]
    sources = sorted(map(str, HERE.glob("*/*.c")))
    partial = output.with_name(f"{os.getpid()}-{output.name}")  # a running daemon has the old one mapped
    try:
        subprocess.run([*compiler, *FLAGS, *own_flags, *headers, *sources, "-lm", "-o", partial], check=True)
    except (OSError, subprocess.CalledProcessError):
        sys.exit("heedful's C did not compile; it needs build-essential, python3-dev and portaudio19-dev")
    partial.replace(output)


if __name__ == "__main__":
    build(Path(sys.argv[1]) if len(sys.argv) > 1 else IN_PLACE)
