"""Installs heedful in a Debian image, boots that in QEMU and runs guest.py there. Run by scripts/test-vm."""

import subprocess

import pytest

from tests.machines.container import CACHE, INSTALL, Container

pytestmark = pytest.mark.long

JOB = """[Unit]
After=multi-user.target
SuccessAction=poweroff
FailureAction=poweroff
[Service]
ExecStart=/opt/heedful/current/venv/bin/python -u /home/owner/heedful/tests/machines/guest.py
Environment=OPENBLAS_NUM_THREADS=1
StandardOutput=tty
TTYPath=/dev/ttyS1
[Install]
WantedBy=graphical.target
"""


def test_button_led_drop_and_unplugging_against_a_real_kernel(tmp_path):
    root, disk, report = CACHE / "guest", CACHE / "guest.img", tmp_path / "report"
    with Container(CACHE / "kernel", root) as machine:
        machine.run(INSTALL)
        (root / "etc/systemd/system/guest.service").write_text(JOB)
        machine.run("systemctl disable --now heedful && systemctl enable guest", "root")
    disk.unlink(missing_ok=True)
    subprocess.run(["mke2fs", "-q", "-t", "ext4", "-d", root, disk, "4G"], check=True)
    (kernel,), (initrd,) = root.glob("boot/vmlinuz-*"), root.glob("boot/initrd.img-*")
    # The guest's clock counts its instructions, a thousand million a second, so a busy host changes nothing.
    options = "-accel tcg -icount shift=0,sleep=off -cpu Nehalem -m 1536 -display none -nic none -no-reboot"
    command = ["qemu-system-x86_64", *options.split(), "-kernel", kernel, "-initrd", initrd]
    command += ["-append", "root=/dev/vda rw console=ttyS0 quiet mitigations=off"]
    command += ["-drive", f"file={disk},format=raw,if=virtio,snapshot=on"]
    subprocess.run(
        [*command, "-serial", f"file:{tmp_path}/console", "-serial", f"file:{report}"],
        timeout=3600,
        check=True,
    )
    print(report.read_text())
    assert report.read_text().split()[-1] == "OK"
