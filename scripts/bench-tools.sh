# shellcheck shell=bash
# Installs and builds the peers: the tools that the benchmarks compare ttcensus with. Source it after tools.sh.

need_peer_headers() {
    need /usr/include/prometheus/histogram.h:prometheus-cpp-dev /usr/bin/lttng-gen-tp:liblttng-ust-dev
}

build_peers() {
    need_jdk
    need_build_tools
    need c++:build-essential pkg-config:pkg-config lttng:lttng-tools babeltrace2:babeltrace2 setpriv:util-linux \
        prometheus-node-exporter:prometheus-node-exporter
    need_peer_headers
    need chromium:chromium chromedriver:chromium-driver
    need /usr/bin/time:time /usr/lib/python3/dist-packages/pandas:python3-pandas \
        /usr/lib/python3/dist-packages/prometheus_client:python3-prometheus-client
    maven --quiet -Dmaven.test.skip --activate-profiles bench --projects bench --also-make package
}
