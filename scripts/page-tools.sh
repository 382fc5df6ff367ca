# shellcheck shell=bash
# The web page's browser, linter, type checker and formatter. Source it after tools.sh, from the project's root.

page_sources=agent/src/main/resources/io/ttcensus/agent/view/page
page_config=config/page
# Git and the other linters pass over every folder named target, and Maven does not clean this one.
page_tools=$page_config/target

# What the page's tests need.
need_page_tools() {
    need chromium:chromium chromedriver:chromium-driver
}

need_page_linters() {
    need node:nodejs npm:npm
    if ! cmp -s "$page_config/package-lock.json" "$page_tools/installed.json"; then
        echo "ttcensus: installing the page's linters" >&2
        mkdir -p "$page_tools"
        cp "$page_config"/package{,-lock}.json "$page_tools"
        npm ci --prefix "$page_tools" --ignore-scripts --no-audit --no-fund --loglevel=error >&2 ||
            die "could not install the page's linters; npm's output is above"
        cp "$page_config/package-lock.json" "$page_tools/installed.json"
    fi
}

page_prettier() {
    "$page_tools/node_modules/.bin/prettier" --print-width 120 --log-level warn "$@" \
        "$page_sources" "$page_config/eslint.config.js"
}

format_page() {
    need_page_linters
    page_prettier --write
}

lint_page() {
    need_page_linters
    # The configuration imports a package, so it must lie beside node_modules.
    cp "$page_config/eslint.config.js" "$page_tools"
    page_prettier --check &&
        "$page_tools/node_modules/.bin/eslint" --config "$page_tools/eslint.config.js" --max-warnings 0 "$page_sources" &&
        "$page_tools/node_modules/.bin/tsc" --project "$page_config" --checkJs --noEmit
}
