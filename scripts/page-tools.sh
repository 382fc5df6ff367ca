# shellcheck shell=bash
# The web page's browser and type checker, and the linter and formatter of all JavaScript. Source it after tools.sh, from
# the project's root.

javascript_sources=(agent/src/main/resources/io/ttcensus/agent/view/page dashboards/grafana/{.,source}/*.js)
page_config=config/page
# Git and the other linters ignore every folder named target, and Maven does not clean this one.
page_tools=$page_config/target

# What the page's tests need.
need_page_tools() {
    need chromium:chromium chromedriver:chromium-driver
}

need_javascript_linters() {
    need node:nodejs npm:npm
    if ! cmp -s "$page_config/package-lock.json" "$page_tools/installed.json"; then
        echo "ttcensus: installing the JavaScript linters" >&2
        mkdir -p "$page_tools"
        cp "$page_config"/package{,-lock}.json "$page_tools"
        npm ci --prefix "$page_tools" --ignore-scripts --no-audit --no-fund --loglevel=error >&2 ||
            die "could not install the JavaScript linters; npm's output is above"
        cp "$page_config/package-lock.json" "$page_tools/installed.json"
    fi
}

run_prettier() {
    "$page_tools/node_modules/.bin/prettier" --print-width 120 --log-level warn "$@" \
        "${javascript_sources[@]}" "$page_config/eslint.config.js"
}

format_javascript() {
    need_javascript_linters
    run_prettier --write
}

lint_javascript() {
    need_javascript_linters
    # The configuration imports a package, so it must be next to node_modules.
    cp "$page_config/eslint.config.js" "$page_tools"
    run_prettier --check &&
        "$page_tools/node_modules/.bin/eslint" --config "$page_tools/eslint.config.js" --max-warnings 0 \
            "${javascript_sources[@]}" &&
        "$page_tools/node_modules/.bin/tsc" --project "$page_config" --checkJs --noEmit
}
