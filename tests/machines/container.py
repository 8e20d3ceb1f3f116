"""A clean Debian with systemd as PID 1, which shares this machine's network."""

import contextlib
import os
import shutil
import signal
import subprocess
from pathlib import Path

from tests.rig.service import ROOT
from tests.rig.waiting import wait_for

CACHE = Path(os.environ.get("HEEDFUL_MACHINES") or "/var/tmp/heedful-machines")
OWNER = "owner"
INSTALL = "sudo ~/heedful/install.sh --models-from /srv/models"

# Its own cgroup and /run, so that it needs no systemd outside and leaves one that is there alone.
_BOXED = """echo $$ >"$0/cgroup.procs"; exec unshare --mount --cgroup --pid --fork --mount-proc sh -ec '
mount -t tmpfs none /run; mount -t cgroup2 none /sys/fs/cgroup; exec "$@"' - "$@" """


def _children(pid):
    found = subprocess.run(["ps", "-o", "pid=", "--ppid", str(pid)], capture_output=True, text=True)
    return [int(child) for child in found.stdout.split()]


class Container:
    """Boots a copy of `template` at `root`, with a user who may sudo and has a copy of this checkout."""

    def __init__(self, template, root, binds=()):
        self.root = root
        self._binds = [f"--bind-ro={ROOT}/models:/srv/models", *(f"--bind={bind}" for bind in binds)]
        shutil.rmtree(root, ignore_errors=True)
        subprocess.run(["cp", "-a", template, root], check=True)
        for trusted in Path("/usr/local/share/ca-certificates").glob("*.crt"):
            shutil.copy(trusted, root / "usr/local/share/ca-certificates")
        (root / "etc/pip.conf").write_text("[global]\ncert = /etc/ssl/certs/ca-certificates.crt\n")
        (root / "etc/dpkg/dpkg.cfg.d/quick").write_text("force-unsafe-io\n")
        (root / f"etc/sudoers.d/{OWNER}").write_text(f"{OWNER} ALL=(ALL) NOPASSWD: ALL\n")

    def __enter__(self):
        mount = subprocess.check_output(["findmnt", "-nft", "cgroup2", "-o", "TARGET"], text=True).strip()
        self._cgroup = Path(mount) / f"heedful-test-{os.getpid()}"
        self._cgroup.mkdir()
        self._start()
        self.run(f"update-ca-certificates && useradd --create-home {OWNER}", user="root")
        self.copy_source("heedful")
        return self

    def __exit__(self, *_):
        self._stop()
        for folder in sorted(self._cgroup.glob("**/"), reverse=True):
            folder.rmdir()

    def _start(self):
        options = "--boot --register=no --keep-unit --link-journal=no --console=passive --quiet"
        command = [
            "systemd-nspawn",
            "-D",
            self.root,
            *options.split(),
            "--resolv-conf=copy-host",
            *self._binds,
        ]
        self._box = subprocess.Popen(
            ["sh", "-c", _BOXED, self._cgroup / self._fresh_cgroup(), *command], stdout=subprocess.DEVNULL
        )
        self._init = wait_for(self._find_init, "systemd in the container")
        wait_for(
            lambda: self.run("systemctl is-active multi-user.target", "root", False) == "active", "the boot"
        )

    def _fresh_cgroup(self):
        name = str(len(list(self._cgroup.glob("*/"))))
        (self._cgroup / name).mkdir()
        return name

    def _find_init(self):
        assert self._box.poll() is None, "the container did not start"
        for pid in (child for nspawn in _children(self._box.pid) for child in _children(nspawn)):
            with contextlib.suppress(OSError):
                if Path(f"/proc/{pid}/comm").read_text() == "systemd\n":
                    return pid
        return None

    def _stop(self):
        os.kill(self._init, signal.SIGRTMIN + 4)  # systemd's signal to power off
        self._box.wait(120)

    def reboot(self):
        self._stop()
        self._start()

    def copy_source(self, name):
        listed = subprocess.check_output(
            ["git", "ls-files", "-co", "--exclude-standard", "-z"], cwd=ROOT, text=True
        )
        target = self.root / "home" / OWNER / name
        for file in filter(lambda file: (ROOT / file).is_file(), listed.split("\0")):
            (target / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / file, target / file)
        return target

    def run(self, script, user=OWNER, check=True):
        """What the script printed. The owner's groups stay those of a login from before the install."""
        identity = [] if user == "root" else ["setpriv", "--reuid=1000", "--regid=1000", "--clear-groups"]
        home = "/root" if user == "root" else f"/home/{OWNER}"
        clean = ["env", "-i", f"HOME={home}", "PATH=/usr/local/bin:/usr/sbin:/usr/bin"]
        done = subprocess.run(
            ["nsenter", "--all", f"--target={self._init}", *identity, *clean, "bash", "-c", f"cd; {script}"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert not check or done.returncode == 0, done.stdout
        return done.stdout.strip()

    def unit(self, name):
        return self.run(f"systemctl show --value --property {name} heedful", "root")
