# shellcheck shell=bash
# Installs what the tests of dashboards/ need. Source it after tools.sh, from the project's root.

need_dashboard_tools() {
    need node:nodejs npm:npm prometheus:prometheus promtool:prometheus
    need_conda docker-compose:docker-compose

    # Under target, where neither git nor the linters look.
    local target=dashboards/target
    if ! cmp -s dashboards/package-lock.json "$target/installed.json"; then
        mkdir -p "$target"
        rm -f "$target/installed.json"
        cp dashboards/package.json dashboards/package-lock.json "$target"
        (cd "$target" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2) ||
            die "could not install the packages of dashboards/package.json; npm's output is above"
        cp dashboards/package-lock.json "$target/installed.json"
    fi
}
