# shellcheck shell=bash disable=SC2034,SC2154
# The part of install.sh that finds the microphone board and gives the kernel what that needs.

PROFILES=$SOURCE/hardware/heedful_hardware/profiles
BOOT=/boot/firmware
UDEV_RULES=/etc/udev/rules.d/60-heedful.rules
OVERLAYS_URL=https://github.com/Seeed-Studio/seeed-linux-dtoverlays.git
DRIVER_URL=https://github.com/HinTak/seeed-voicecard

pi_model() { tr -d '\0' 2>/dev/null </proc/device-tree/model || true; }

# read_board NAME [I2C_ADDRESS]...
read_board() {
    local facts
    facts=$(PYTHONPATH=$SOURCE/hardware python3 -m heedful_hardware "$@")
    mapfile -t facts <<<"$facts"
    board=${facts[0]} board_title=${facts[1]} board_loudspeaker=${facts[2]}
    board_leds=${facts[3]} board_overlay=${facts[4]-} board_driver=${facts[5]-}
}

# Prints the codecs' addresses that answer. The bus is turned on until the next boot only.
answering_codecs() {
    local address
    { dtparam i2c_arm=on && modprobe i2c-dev && udevadm settle; } >/dev/null 2>&1 || true
    for address in 18 1a 35 3b; do
        i2cdetect -y 1 "0x$address" "0x$address" 2>/dev/null | grep -E " ($address|UU)" >/dev/null && echo "$address"
    done
    return 0
}

find_board() {
    local named addresses
    named=$(sed -nE "s/^\s*(audio\.)?board\s*=\s*[\"']([^\"']*).*/\L\2/p" "$CONFIG" 2>/dev/null | head -n 1) || true
    named=${chosen_board:-${named:-auto}}
    read_board "$named"
    if [[ $named == auto && $board == plain && -f $BOOT/config.txt ]] && ! ((dry_run)); then
        install_packages i2c-tools
        mapfile -t addresses < <(answering_codecs)
        read_board auto "${addresses[@]}"
    fi
    echo "Board: $board_title"
    [[ ${chosen_board:-auto} == auto ]] || set_default audio board "$chosen_board" || true
}

append_boot_line() {
    [[ -e $BOOT/config.txt.before-heedful ]] || cp "$BOOT/config.txt" "$BOOT/config.txt.before-heedful"
    # The file may end inside a section for another model, or with no newline.
    printf '\n[all]\n%s\n' "$1" >>"$BOOT/config.txt"
    sync "$BOOT/config.txt"
}

need_boot_line() {
    grep -qE "^\s*$1\s*(#.*)?$" "$BOOT/config.txt" && return
    run append_boot_line "$1"
    remarks+=("A reboot is due, for $1 in $BOOT/config.txt: sudo reboot")
}

# The vendor's own recipe. It needs no driver, so it survives kernel updates.
build_overlay() {
    local work status=0 target=overlays/rpi/$board_overlay-overlay.dtbo
    work=$(mktemp -d)
    quietly git clone --depth 1 "$OVERLAYS_URL" "$work" && quietly make -C "$work" "$target" &&
        cp "$work/$target" "$BOOT/overlays/$board_overlay.dtbo" || status=1
    rm -rf "$work"
    return $status
}

# The driver has a branch for each kernel series, and is often some series behind.
how_to_get_driver() {
    local branch branches
    branch=v$(uname -r | cut -d. -f1,2)
    if ! branches=$(GIT_TERMINAL_PROMPT=0 timeout 30 git ls-remote --heads "$DRIVER_URL" 2>/dev/null |
        grep -oE 'refs/heads/v[0-9]+\.[0-9]+$' | cut -d/ -f3 | sort -V); then
        echo "It is at $DRIVER_URL, which could not be reached; see whether that has a branch $branch."
    elif grep -qxF "$branch" <<<"$branches"; then
        echo "Install it, then reboot:"
        echo "  git clone --branch $branch $DRIVER_URL && cd seeed-voicecard && sudo ./install.sh"
    else
        echo "$DRIVER_URL has no branch for kernel ${branch#v}; its newest are $(tail -n 3 <<<"$branches" | xargs)."
        echo "Use a Raspberry Pi OS with one of those kernels, or a USB board, which needs no driver."
    fi
}

prepare_overlay() {
    if [[ -n $board_driver && $(pi_model) == *"Pi 5"* ]]; then
        remarks+=("The $board_title does not work on a Pi 5, whose I2S cannot carry its channels; use a Pi 4.")
    elif [[ -n $board_driver ]]; then
        modinfo "$board_driver" >/dev/null 2>&1 && return
        install_packages git
        remarks+=("The $board_title needs the driver $board_driver, which this kernel lacks.
$(how_to_get_driver)")
    elif ! grep -qE '^\s*dtoverlay=(seeed-2mic-voicecard|wm8960-soundcard)' "$BOOT/config.txt"; then
        if [[ ! -f $BOOT/overlays/$board_overlay.dtbo ]]; then
            install_packages device-tree-compiler git
            if ! run build_overlay; then
                remarks+=("The overlay $board_overlay could not be built from $OVERLAYS_URL; run install.sh again.")
                return
            fi
        fi
        need_boot_line "dtoverlay=$board_overlay"
    fi
}

configure_board() {
    run install -D -m 644 "$SOURCE/systemd/60-heedful.rules" "$UDEV_RULES"
    if [[ -S /run/udev/control ]]; then
        run udevadm control --reload
        run udevadm trigger --subsystem-match={usb,gpio,spidev}
    fi
    if ! command -v python3 >/dev/null; then
        echo "would: find the board, once Python is installed"
        return
    fi
    find_board
    prepare_boot
}

prepare_boot() {
    [[ -n $board_overlay ]] || return 0
    if [[ ! -f $BOOT/config.txt ]]; then
        remarks+=("The $board_title needs the overlay $board_overlay, but there is no $BOOT/config.txt to put it in.")
        return
    fi
    [[ $board_leds != apa102 ]] || need_boot_line dtparam=spi=on
    prepare_overlay
}
