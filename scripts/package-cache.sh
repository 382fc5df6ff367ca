# shellcheck shell=bash
# Makes a package's ahead-of-time caches, which hold classes already loaded and linked: one for the agent, and one for the
# commands that read and print reports. Source it after tools.sh.

# add_fake_card ROOT. It has one file of each kind that the agent reads.
add_fake_card() {
    local device=$1/sys/devices/0000:01:00.0 file
    local card=$device/tenstorrent/tenstorrent!0
    mkdir -p "$card/pcie_perf_counters" "$device/hwmon/hwmon0" "$1"/sys/{class,module}/tenstorrent \
        "$1/proc/driver/tenstorrent/0"
    ln -s "$device" "$card/device"
    ln -s "$card" "$1/sys/class/tenstorrent/"
    ln -s /proc/self "$1/proc/$$"
    echo $$ >"$1/proc/driver/tenstorrent/0/pids"
    echo 2.10.0 >"$1/sys/module/tenstorrent/version"
    echo 0xb140 >"$device/device"
    echo '32.0 GT/s PCIe' >"$device/current_link_speed"
    for file in "$card"/{tt_heartbeat,tt_fw_bundle_ver,pcie_perf_counters/slv_rd_data_word_sent0} \
        "$device"/{current_link_width,hwmon/hwmon0/temp1_input}; do
        echo 16 >"$file"
    done
}

# request PORT HEADER
request() {
    exec 3<>"/dev/tcp/127.0.0.1/$1" && printf 'GET /metrics HTTP/1.1\r\n%s\r\nConnection: close\r\n\r\n' "$2" >&3 &&
        cat <&3 >/dev/null
}

# run_reports HOME URL OPTION... runs the usual commands in one JVM, on an agent and on a made-up profile.
run_reports() {
    local home=$1 url=$2
    shift 2
    printf '%s\n' "report profile.csv --output saved.json" "report profile.csv" "diff saved.json saved.json" \
        "history $url" "report $url" "report $url --since 1h --format html" >commands
    "$home/runtime/bin/java" "@$home/jvm.options" -XX:TieredStopAtLevel=4 "$@" -cp "$home/ttcensus.jar" \
        io.ttcensus.agent.cli.Training commands &>reports.log || die "the packaged commands fail: $(tail reports.log)"
}

# train HOME WORK OPTIONS [COMMAND] runs an agent as it will usually run, and meanwhile the command with HOME and its URL.
train() (
    local ttcensus=$1/ttcensus work=$2 options=$3 port
    unset "${!TTCENSUS_@}" "${!OTEL_@}"
    export TTCENSUS_DIR=$work/segments TTCENSUS_STATE_DIR=$work/state
    add_fake_card "$work/root"
    "$ttcensus" demo-decode --tokens 60 >/dev/null 2>&1 &
    TTCENSUS_JAVA_OPTS=$options "$ttcensus" serve --listen 127.0.0.1:0 --root "$work/root" 2>"$work/log" &
    local agent=$!
    trap 'kill "$agent" 2>/dev/null; wait' EXIT
    until port=$(grep -soP '127\.0\.0\.1:\K\d+' "$work/log"); do
        kill -0 "$agent" 2>/dev/null || die "the packaged agent does not start: $(cat "$work/log")"
        sleep 0.1
    done
    for _ in 1 2 3 4; do
        sleep 0.7
        request "$port" 'Accept-Encoding: gzip'
        request "$port" 'Accept: application/openmetrics-text'
    done
    (($# < 4)) || "$4" "$1" "http://127.0.0.1:$port" "${@:5}"
)

# add_cache HOME WORK, where HOME is the package's lib/ttcensus and WORK a new folder.
add_cache() (
    local home=$1 work=$2
    PYTHONPATH=bench/src/main/python /usr/bin/python3 -B -m ttbench.profiles "$work/profile.csv"
    # The JVM's options are split at spaces, so the paths in them are relative.
    cd "$work" || exit
    # This first run also leaves a state, so that the recorded one reads it.
    train "$home" "$work" "" run_reports -XX:AOTMode=record -XX:AOTConfiguration=reports >/dev/null
    rm -r root log
    train "$home" "$work" "-XX:AOTMode=record -XX:AOTConfiguration=agent" >/dev/null
    for name in agent reports; do
        # JDK 25 would cache machine code for this host's processor, and crash on one that has fewer features.
        "$home/runtime/bin/java" "@$home/jvm.options" -XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching \
            -XX:AOTMode=create -XX:AOTConfiguration="$name" -XX:AOTCache="$name.aot" -cp "$home/ttcensus.jar" &>log ||
            die "cannot make the ahead-of-time cache: $(cat log)"
        mv "$name.aot" "$home"
    done
)
