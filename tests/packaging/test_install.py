"""The parts of install.sh that need no root. scripts/test-install runs all of it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from heedful.config.settings import load_settings

ROOT = Path(__file__).parents[2]
STOCK = "dtparam=audio=on\n#dtparam=spi=on\n[cm4]\notg_mode=1"


@pytest.fixture
def bash(tmp_path):
    """Runs a script after install.sh's functions have been defined, with its files in a scratch folder."""
    (tmp_path / "overlays").mkdir()
    (tmp_path / "config.txt").write_text(STOCK)
    shutil.copy(ROOT / "systemd/heedful.toml", tmp_path)

    def bash(script, stdin=subprocess.DEVNULL):
        lead = f""". {ROOT}/install.sh; read_options; remarks=(); BOOT=$PWD CONFIG=$PWD/heedful.toml
            DRIVER_URL=file://$PWD/driver
            install_packages() {{ :; }}; trap 'printf "%s\\n" "${{remarks[@]}}"' EXIT
        """
        done = subprocess.run(
            ["bash", "-c", lead + script], cwd=tmp_path, stdin=stdin, capture_output=True, text=True
        )
        return done.returncode, done.stdout + done.stderr

    return bash


def make_repository(folder, *branches):
    identity = "-c user.name=test -c user.email=test@example.org"
    git = [f"git init -q && git add . && git {identity} commit --allow-empty -qm first"]
    git += [f"git branch {branch}" for branch in branches]
    outside = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    subprocess.run(" && ".join(git), shell=True, cwd=folder, env=outside, check=True)


def test_a_32_bit_system_is_refused_with_the_reason(bash):
    code, said = bash("getconf() { echo 32; }; main --dry-run")
    assert code == 1
    assert "32-bit system, and onnxruntime" in said


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--bord lite", "no option --bord"),
        ("--board", "needs a value"),
        ("--board=respeaker", "use one of: 2-mic-hat-v1"),
        ("--models-from /nowhere", "no such folder"),
    ],
)
def test_bad_options_are_refused(bash, options, message):
    code, said = bash(f"read_options {options}")
    assert code == 1
    assert message in said


def test_a_hat_gets_its_overlay_and_spi_once(bash, tmp_path):
    vendor = tmp_path / "vendor"
    vendor.mkdir()
    (vendor / "Makefile").write_text("%.dtbo:\n\tmkdir -p $(@D) && echo $(@F) >$@\n")
    make_repository(vendor)
    script = f"OVERLAYS_URL=file://{vendor}; answering_codecs() {{ echo 18; }}; find_board; prepare_boot"
    code, said = bash(script)
    assert code == 0
    assert "2-Mics Pi HAT v2" in said
    assert "A reboot is due" in said
    assert (
        tmp_path / "overlays/respeaker-2mic-v2_0.dtbo"
    ).read_text() == "respeaker-2mic-v2_0-overlay.dtbo\n"
    assert "reboot" not in bash(script)[1]
    added = "\n[all]\ndtparam=spi=on\n\n[all]\ndtoverlay=respeaker-2mic-v2_0\n"
    assert (tmp_path / "config.txt").read_text() == STOCK + added
    assert (tmp_path / "config.txt.before-heedful").read_text() == STOCK


def test_an_overlay_that_cannot_be_built_is_not_asked_for_at_boot(bash, tmp_path):
    code, said = bash("OVERLAYS_URL=file:///nowhere; read_board 2-mic-hat-v1; prepare_boot")
    assert code == 0
    assert "could not be built" in said
    assert "dtoverlay" not in (tmp_path / "config.txt").read_text()


@pytest.mark.parametrize(
    ("model", "remark"), [("4", "which this kernel lacks"), ("5", "does not work on a Pi 5")]
)
def test_a_board_that_needs_a_driver_says_so(bash, model, remark):
    machine = f"pi_model() {{ echo Raspberry Pi {model} Model B; }}; modinfo() {{ false; }}"
    assert remark in bash(f"{machine}; read_board 6-mic-circular; prepare_boot")[1]


def test_only_a_driver_branch_that_exists_is_offered(bash, tmp_path):
    def advice(kernel):
        machine = f"uname() {{ echo {kernel}+rpt-rpi-v8; }}; pi_model() {{ :; }}; modinfo() {{ false; }}"
        code, said = bash(f"{machine}; read_board 4-mic-hat; prepare_boot")
        assert code == 0
        return said

    assert "could not be reached" in advice("6.12.47")
    (tmp_path / "driver").mkdir()
    make_repository(tmp_path / "driver", "v5.15", "v6.6", "v6.12", "v6.14", "v6.18-attempt")
    assert "git clone --branch v6.12 " in advice("6.12.47")
    for kernel in ("6.18", "6.1"):
        said = advice(f"{kernel}.34")
        assert f"no branch for kernel {kernel}; its newest are v6.6 v6.12 v6.14." in said
        assert "git clone" not in said


@pytest.mark.parametrize(
    ("controllers", "options", "told"),
    [("cpu io pids", "", True), ("cpu memory pids", "", False), ("cpu", "cgroup_enable=memory", False)],
)
def test_a_kernel_that_would_ignore_the_memory_limit_is_pointed_out(
    bash, tmp_path, controllers, options, told
):
    (tmp_path / "controllers").write_text(controllers)
    (tmp_path / "cmdline.txt").write_text(f"console=tty1 rootwait {options}\n")
    code, said = bash("CONTROLLERS=controllers; check_memory_limit")
    assert (code, "cgroup_enable=memory" in said) == (0, told)


def test_only_the_music_folders_of_a_home_are_shown_to_the_service(bash, tmp_path):
    script = f"UNIT=$PWD/unit HEEDFUL_CONFIG=$CONFIG share_music_folders {sys.executable}"
    config, drop_in = tmp_path / "heedful.toml", tmp_path / "unit.d/music.conf"
    config.write_text('media.folders = ["/home/pi/My Music", "/media/stick", "/home/pi/a:b"]')
    assert "Rename /home/pi/a:b" in bash(script)[1]
    assert drop_in.read_text() == '[Service]\nProtectHome=tmpfs\nBindReadOnlyPaths="-/home/pi/My Music"\n'
    config.write_text("")
    assert bash(script)[0] == 0
    assert not drop_in.exists()


def test_the_page_is_turned_on_only_when_asked_and_only_once(bash, tmp_path):
    config = tmp_path / "heedful.toml"
    assert "--web" in bash("offer_the_page")[1]
    assert not load_settings(config).web.listen
    assert "heedful pair" in bash("read_options --web; offer_the_page; offer_the_page")[1]
    assert load_settings(config).web.listen == "0.0.0.0:8480"


@pytest.mark.parametrize(("typed", "first", "on"), [("Y", True, 1), ("", True, 0), ("y", False, 0)])
def test_a_first_installation_at_a_terminal_asks_about_the_page(bash, tmp_path, typed, first, on):
    if first:
        (tmp_path / "heedful.toml").unlink()
    keyboard, terminal = os.openpty()
    os.write(keyboard, f"{typed}\n".encode())
    assert f"web={on}" in bash('ask_about_the_page; echo "web=$web"', terminal)[1]
    os.close(keyboard)
    os.close(terminal)


def test_a_slow_vosk_is_replaced_but_the_owners_choice_is_kept(bash, tmp_path):
    script = """as_service() { printf 'warning speed slow\\n  hearing.recogniser = "moonshine"\\n'; }
        time_the_models"""
    config = tmp_path / "heedful.toml"
    assert "Moonshine was chosen" in bash(script)[1]
    assert '[hearing]\nrecogniser = "moonshine"\n' in config.read_text()
    config.write_text('[hearing]\n# recogniser = "auto"\nrecogniser = "vosk"\n')
    code, said = bash(script)
    assert code == 0
    assert 'Set recogniser = "moonshine" under [hearing]' in said
    assert "moonshine" not in config.read_text()
