# shellcheck shell=bash
# Makes a package's ahead-of-time cache, which holds the agent's classes already loaded and linked. Source it after tools.sh.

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

# Runs an agent as it will usually run, and has the JVM record the classes that it uses.
train() (
    local ttcensus=$1 work=$2 options=$3 port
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
)

# add_cache HOME WORK, where HOME is the package's lib/ttcensus and WORK a new folder.
add_cache() {
    local home=$1 work=$2
    # A first run leaves a state, so that the recorded one reads it.
    (cd "$work" && train "$home/ttcensus" "$work" "" >/dev/null && rm -r root log)
    # Method profiles would help only the optimising compiler. The paths are relative, since these are split at spaces.
    local options='-XX:+UnlockDiagnosticVMOptions -XX:-AOTRecordTraining -XX:AOTConfiguration=recorded'
    (cd "$work" && train "$home/ttcensus" "$work" "$options -XX:AOTMode=record" >/dev/null)
    # JDK 25 would cache machine code for this host's processor, and crash on one that has fewer features.
    options+=' -XX:-AOTAdapterCaching -XX:AOTMode=create -XX:AOTCache=made'
    (cd "$work" && TTCENSUS_JAVA_OPTS=$options "$home/ttcensus" serve >log 2>&1) ||
        die "cannot make the ahead-of-time cache: $(cat "$work/log")"
    mv "$work/made" "$home/ttcensus.aot"
}
