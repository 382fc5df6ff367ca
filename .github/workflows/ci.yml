name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    # The scripts install Debian's packages by name, and Ubuntu's Chromium is a snap.
    container:
      image: debian:12
      # The tests kill processes whose children must be reaped, and segments and Chromium use /dev/shm. The sanitizers
      # run under "setarch -R", which Docker's default seccomp filter refuses.
      options: --init --shm-size=1g --security-opt seccomp=unconfined
    env:
      LANG: C.UTF-8
    steps:
      - name: Install what the actions need
        run: apt-get update && apt-get install -y --no-install-recommends ca-certificates curl git
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "25"
      # The linters are tested with this Node. Debian 12 has 18.
      - uses: actions/setup-node@v5
        with:
          node-version: "20"
      # The scripts get ruff and docker-compose from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
