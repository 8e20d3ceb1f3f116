# shellcheck shell=bash disable=SC2154
# The part of install.sh that builds a release beside the running one, switches over, and goes back on failure.

UNIT=/etc/systemd/system/heedful.service
START_PATIENCE_S=180

service_property() { systemctl show --value --property "$1" heedful; }

as_service() {
    runuser -u heedful -- env HOME="$STATE" HEEDFUL_MODELS_DIR="$release/models" "$release/venv/bin/heedful" "$@"
}

build_release() {
    previous=$(readlink -e "$PREFIX/current" || true)
    release=$PREFIX/releases/$(date +%Y%m%d-%H%M%S)-$$
    stopped=0
    ((dry_run)) || trap go_back EXIT
    run install -d "$release/models"
    run /usr/bin/python3 -m venv "$release/venv"
    run quietly env -u PYTHONDONTWRITEBYTECODE "$release/venv/bin/python" -m pip install --disable-pip-version-check \
        --prefer-binary --constraint "$SOURCE/requirements.lock" "${SOURCE}[appliance,home]"
    run cp -r "$SOURCE/docs" "$release/docs"
    run as_service doctor --only config
    # Links cost no space, and a fetch replaces a model's whole folder, so the old release keeps its own.
    [[ -z $previous ]] || run cp -al "$previous/models/." "$release/models"
    run env HEEDFUL_MODELS_DIR="$release/models" "$release/venv/bin/heedful" models fetch \
        ${models_from:+--from "$models_from"}
    run chmod -R a+rX "$release"
}

write_command() {
    cat >"$COMMAND.new" <<END
#!/bin/sh
export HEEDFUL_MODELS_DIR="\${HEEDFUL_MODELS_DIR:-$PREFIX/current/models}"
exec $PREFIX/current/venv/bin/heedful "\$@"
END
    chmod 755 "$COMMAND.new"
    mv "$COMMAND.new" "$COMMAND"
}

point_at() {
    ln -sfn "$1" "$PREFIX/next"
    sync -f "$PREFIX"
    mv -T "$PREFIX/next" "$PREFIX/current"
}

stop_service() {
    stopped=1 could_hear=0 was_running=0
    [[ -e $UNIT ]] || return 0
    [[ $(service_property ActiveState) != activ* ]] || was_running=1
    if systemctl is-active --quiet heedful && [[ $(service_property StatusText) != "cannot hear"* ]]; then
        could_hear=1
    fi
    systemctl stop heedful
}

# A new version may migrate the database past what the old one can read.
save_data() {
    install -d -m 700 "$release/saving"
    cp -p "$CONFIG" "$release/saving/config"
    [[ ! -e $UNIT ]] || cp "$UNIT" "$release/saving/unit"
    (cd "$STATE" && find . -maxdepth 1 -name 'heedful.db*' -print0 | tar --acls --null -cf "$release/saving/data.tar" -T -)
    mv "$release/saving" "$release/saved"
}

time_the_models() {
    local report
    report=$(as_service doctor --only speed) || { echo "$report" >&2 && return 1; }
    grep -E '^(ok|warning)' <<<"$report"
    if [[ $report == *'hearing.recogniser = "moonshine"'* ]] && set_default hearing recogniser moonshine; then
        remarks+=("Vosk cannot keep up on this machine, so Moonshine was chosen (hearing.recogniser).")
    fi
}

# A missing card is no failure of this version, unless the version before it could hear.
start_service() {
    local deadline=$((SECONDS + START_PATIENCE_S)) deaf_s=0
    systemctl daemon-reload
    systemctl enable --quiet heedful
    systemctl reset-failed heedful 2>/dev/null || true
    systemctl start --no-block heedful
    while ((SECONDS < deadline)); do
        sleep 1
        case $(service_property SubState) in
            running) sleep 3 && [[ $(service_property SubState) == running ]] && return ;&
            auto-restart* | failed) break ;;
        esac
        if [[ $(service_property StatusText) == "cannot hear"* ]] && ((++deaf_s >= 10)); then
            ((could_hear)) || return 0
            break
        fi
    done
    journalctl --unit heedful --lines 20 --no-pager --output cat >&2 || true
    return 1
}

switch_to_release() {
    run stop_service
    run save_data
    run time_the_models
    run point_at "$release"
    run write_command
    run install -m 644 "$SOURCE/systemd/heedful.service" "$UNIT"
    run start_service
    trap - EXIT
    run rm -r "$release/saved"
    run find "$PREFIX/releases" -mindepth 1 -maxdepth 1 ! -path "$release" -exec rm -rf {} +
    run as_service doctor --only storage --only sound --only panel || true
}

go_back() {
    set +e
    trap '' INT TERM HUP
    if ((stopped)); then
        systemctl stop heedful 2>/dev/null
        if [[ -d $release/saved ]]; then
            rm -f "$STATE"/heedful.db{,-wal,-shm,.snapshot-*}
            tar --acls -xpf "$release/saved/data.tar" -C "$STATE"
            cat "$release/saved/config" >"$CONFIG"
            [[ ! -e $release/saved/unit ]] || cp "$release/saved/unit" "$UNIT"
        fi
        if [[ -n $previous ]]; then
            point_at "$previous"
        else
            systemctl disable --quiet heedful 2>/dev/null
            rm -f "$UNIT" "$COMMAND" "$PREFIX/current"
        fi
        systemctl daemon-reload
        ((was_running == 0)) || systemctl start --no-block heedful
    fi
    rm -rf "$release"
    echo "install.sh: failed; the cause is above.${previous:+ The version that was installed, and its data, are as they were.}" >&2
    exit 1
}
