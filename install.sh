#!/usr/bin/env bash
# Installs, upgrades or removes heedful as a service on 64-bit Raspberry Pi OS or Debian.
set -euo pipefail

SOURCE=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
PREFIX=/opt/heedful
STATE=/var/lib/heedful
CONFIG=/etc/heedful/heedful.toml
COMMAND=/usr/local/bin/heedful
POWER_RULE=/etc/polkit-1/rules.d/50-heedful-power.rules
CONTROLLERS=/sys/fs/cgroup/cgroup.controllers
NEEDED_MB=1500
PACKAGES=(
    acl alsa-utils build-essential libatomic1 libspeexdsp1 libsystemd-dev libusb-1.0-0 pkg-config
    portaudio19-dev procps python3-dev python3-venv tzdata wordnet-base
)

usage() {
    cat <<'END'
Usage: sudo ./install.sh [OPTION]...
Installs heedful as a service, or upgrades it and keeps its configuration and data.
  --board NAME          the microphone board, if it is not found by itself (docs/boards.md)
  --models-from FOLDER  take the models from a folder instead of downloading them
  --with-llm            also install a local language model (docs/llm.md)
  --web                 serve the page for phones on the home network, on port 8480
  --dry-run             show what would be done and change nothing
  --uninstall           remove heedful, but keep its configuration and data
  --purge               remove heedful with its configuration and data
END
}

fail() {
    echo "install.sh: $*" >&2
    exit 1
}

step() { printf '\n== %s\n' "$*"; }

# Every change to the machine goes through this.
run() {
    if ((dry_run)); then echo "would: $*"; else "$@"; fi
}

# shellcheck source=scripts/installer/board.sh
. "$SOURCE/scripts/installer/board.sh"
# shellcheck source=scripts/installer/release.sh
. "$SOURCE/scripts/installer/release.sh"

read_options() {
    dry_run=0 with_llm=0 web=0 uninstall=0 purge=0 chosen_board='' models_from=''
    while (($#)); do
        case $1 in
            --board=* | --models-from=*) set -- "$1" "${1%%=*}" "${1#*=}" "${@:2}" ;;
            --board | --models-from)
                [[ -n ${2-} ]] || fail "$1 needs a value; see --help"
                if [[ $1 == --board ]]; then chosen_board=${2,,}; else models_from=$(realpath -m -- "$2"); fi
                shift
                ;;
            --with-llm) with_llm=1 ;;
            --web) web=1 ;;
            --dry-run) dry_run=1 ;;
            --uninstall) uninstall=1 ;;
            --purge) uninstall=1 purge=1 ;;
            -h | --help) usage && exit ;;
            *) fail "there is no option $1; see --help" ;;
        esac
        shift
    done
    [[ -z $models_from || -d $models_from ]] || fail "--models-from $models_from: no such folder"
    [[ -z $chosen_board || $chosen_board == auto || -f $PROFILES/$chosen_board.toml ]] ||
        fail "'$chosen_board' is not a board; use one of: $(basename -s .toml "$PROFILES"/*.toml | xargs)"
}

check_machine() {
    # The kernel's word is no guide: 32-bit Pi OS runs a 64-bit kernel on a Pi 4.
    [[ $(getconf LONG_BIT) == 64 ]] ||
        fail "this is a 32-bit system, and onnxruntime, which runs the models, is built only for 64 bits;" \
            "write the 64-bit Raspberry Pi OS to the card and try again"
    command -v apt-get >/dev/null || fail "this needs Raspberry Pi OS or Debian; elsewhere use scripts/setup"
    if command -v /usr/bin/python3 >/dev/null; then
        /usr/bin/python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
            fail "Python 3.11 or later is needed; use Raspberry Pi OS Bookworm or Trixie"
    fi
    ((dry_run)) && return
    [[ -d /run/systemd/system ]] || fail "systemd is not running; without it, use scripts/setup and 'heedful run'"
    (($(df --output=avail --block-size=1M /opt | tail -n 1) >= NEEDED_MB)) ||
        fail "/opt needs $NEEDED_MB MB free; make some room and try again"
}

install_packages() {
    local missing=() package
    for package; do
        [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}"
    # One unreachable source fails the update, though the packages may well be in the others.
    run apt-get update -qq || true
    run quietly env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
        -o DPkg::Lock::Timeout=300 "${missing[@]}"
}

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) && return
    tail -n 40 <<<"$output" >&2
    return 1
}

create_user_and_folders() {
    run install -D -m 644 "$SOURCE/systemd/heedful.sysusers" /etc/sysusers.d/heedful.conf
    run quietly systemd-sysusers /etc/sysusers.d/heedful.conf
    run install -d -m 2770 -o heedful -g heedful "$STATE"
    run install -d -m 2750 -g heedful "${CONFIG%/*}"
    [[ -e $CONFIG ]] || run install -m 640 -g heedful "$SOURCE/systemd/heedful.toml" "$CONFIG"
    [[ ${SUDO_USER:-root} == root ]] && return
    run usermod --append --groups heedful,audio "$SUDO_USER"
    # A new group counts only from the next login; an access list counts at once.
    if ! { run setfacl -RP -m "u:$SUDO_USER:rwX,d:u:$SUDO_USER:rwX" "$STATE" &&
        run setfacl -RP -m "u:$SUDO_USER:rX,d:u:$SUDO_USER:rX" "${CONFIG%/*}"; }; then
        remarks+=("Log in again before using 'heedful' without sudo.")
    fi
}

# set_default SECTION KEY VALUE: fills in a commented line of our own template, and never the owner's text.
set_default() {
    if ((dry_run)) || grep -qx "# $2 = \"auto\"" "$CONFIG" && ! grep -qsE "^\s*($1\.)?$2\s*=" "$CONFIG"; then
        run sed -i --follow-symlinks "s/^# $2 = \"auto\"$/$2 = \"$3\"/" "$CONFIG"
    elif ! grep -qsE "^\s*$2\s*=\s*\"$3\"" "$CONFIG"; then
        remarks+=("Set $2 = \"$3\" under [$1] in $CONFIG.")
        return 1
    fi
}

allow_power_if_wanted() {
    if grep -qsiE '^\s*(skills\.)?allow[_-]power\s*=\s*true' "$CONFIG"; then
        install_packages polkitd
        run install -D -m 644 "$SOURCE/systemd/heedful-power.polkit" "$POWER_RULE"
    elif [[ -e $POWER_RULE ]]; then
        run rm "$POWER_RULE"
    fi
}

# Asked at the start of a first installation, so that the rest can run unattended.
ask_about_the_page() {
    local answer
    ((web || dry_run)) || [[ -e $CONFIG || ! -t 0 ]] && return
    read -r -t 60 -p "Serve a page for phones on your home network, on port 8480? [y/N] " answer || echo
    [[ ${answer,,} != y && ${answer,,} != yes ]] || web=1
}

# It opens a port, so only when asked. An owner's own [web] is left as it is.
offer_the_page() {
    if grep -qsiE '^\s*(\[web\]|web\.)' "$CONFIG"; then
        ((web == 0)) || remarks+=("$CONFIG has [web] already. To let a phone in, run: heedful pair")
    elif ((web)); then
        printf '\n[web]\nlisten = "0.0.0.0:8480"\n' | run quietly tee -a "$CONFIG"
        remarks+=("The page for phones is on. To let a phone in, run: heedful pair")
    else
        remarks+=("For a page that phones on your network can use, run: sudo ./install.sh --web")
    fi
}

# The service sees no home folder. Those of media.folders that lie in one are shown to it alone, read-only.
share_music_folders() {
    local folder shared=() drop_in=$UNIT.d/music.conf
    while IFS= read -r folder; do
        if [[ $folder != /home/?* ]]; then
            continue
        elif [[ $folder == *[\"\'\\:%]* ]]; then
            remarks+=("Rename $folder: systemd cannot share a folder with a quote, backslash, colon or % in its name.")
        else
            shared+=("BindReadOnlyPaths=\"-$folder\"")
        fi
    done < <("$1" -c 'from heedful.config.settings import load_settings
print(*load_settings().media.folders, sep="\n")' 2>/dev/null)
    if ((${#shared[@]})); then
        printf '%s\n' '[Service]' ProtectHome=tmpfs "${shared[@]}" | run install -D -m 644 /dev/stdin "$drop_in"
    elif [[ -e $drop_in ]]; then
        run rm "$drop_in"
    fi
}

# Raspberry Pi OS boots with the kernel's memory accounting off, and systemd then ignores a limit.
check_memory_limit() {
    [[ -f $BOOT/cmdline.txt ]] || return 0
    grep -qsw memory "$CONTROLLERS" || grep -qw cgroup_enable=memory "$BOOT/cmdline.txt" ||
        remarks+=("For the service's memory limit to hold, add cgroup_enable=memory to the one line of $BOOT/cmdline.txt and reboot.")
}

sum_up() {
    local wake_word
    wake_word=$("$PREFIX/current/venv/bin/python" -c \
        'from heedful.config.settings import load_settings; print(load_settings().wake.word)')
    step "heedful $("$COMMAND" --version | cut -d' ' -f2) is installed"
    echo "Board:        $board_title"
    echo "Loudspeaker:  must be plugged into $board_loudspeaker"
    echo "Time zone:    $(readlink /etc/localtime | sed 's,.*zoneinfo/,,') (change it with: sudo timedatectl set-timezone ZONE)"
    echo "Settings:     $CONFIG"
    if systemctl is-active --quiet heedful; then
        echo "It is listening. Say \"$wake_word\", then ask what time it is."
        "$COMMAND" say "I am ready. To talk to me, say: $wake_word." >/dev/null || true
    else
        echo "It cannot hear yet; it keeps trying, and will then answer to \"$wake_word\"."
        echo "  $(service_property StatusText)"
    fi
    ((${#remarks[@]} == 0)) || printf '\n%s\n' "${remarks[@]}"
}

install_heedful() {
    remarks=()
    check_machine
    ask_about_the_page
    step "System packages"
    install_packages "${PACKAGES[@]}"
    step "User and folders"
    create_user_and_folders
    step "Program and models (some minutes on a Pi)"
    build_release
    step "Board"
    configure_board
    allow_power_if_wanted
    offer_the_page
    share_music_folders "$release/venv/bin/python"
    step "Service and self-test"
    switch_to_release
    check_memory_limit
    if ((with_llm)); then
        step "Language model"
        run "$SOURCE/scripts/install-llm" || remarks+=("The language model failed; try: sudo scripts/install-llm")
    fi
    ((dry_run)) || sum_up
}

uninstall_heedful() {
    [[ ! -e $UNIT ]] || run quietly systemctl disable --now heedful
    [[ ! -e /etc/systemd/system/heedful-llm.service ]] || run "$SOURCE/scripts/install-llm" --uninstall
    run rm -rf "$PREFIX" "$COMMAND" "$UNIT" "$UDEV_RULES" "$UNIT.d/music.conf" "$POWER_RULE" /etc/sysusers.d/heedful.conf
    [[ ! -d /run/systemd/system ]] || run systemctl daemon-reload
    if ((purge)); then
        run rm -rf "$STATE" "${CONFIG%/*}" "$UNIT.d"
        ! getent passwd heedful >/dev/null || run quietly userdel heedful
        ! getent group heedful >/dev/null || run groupdel heedful
    fi
    ((dry_run)) && return
    echo "heedful is removed. System packages and the lines in $BOOT/config.txt stay."
    ((purge)) || echo "So do $CONFIG and the data in $STATE; --purge removes those too."
}

main() {
    read_options "$@"
    umask 022
    cd /
    export PYTHONDONTWRITEBYTECODE=1 HEEDFUL_CONFIG=$CONFIG
    unset HEEDFUL_STATE_DIR HEEDFUL_SOCKET HEEDFUL_MODELS_DIR
    if ! ((dry_run)); then
        ((EUID == 0)) || fail "run it as root: sudo ./install.sh"
        exec 9>/run/heedful-install.lock
        flock --nonblock 9 || fail "another install.sh is running; wait for it"
    fi
    if ((uninstall)); then uninstall_heedful; else install_heedful; fi
}

[[ ${BASH_SOURCE[0]} != "$0" ]] || main "$@"
