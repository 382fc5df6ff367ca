# shellcheck shell=bash
# Installs what the tests of scripts/package need. Source it after tools.sh.

need_package_tools() {
    need git:git dpkg-deb:dpkg objdump:binutils unzip:unzip pkg-config:pkg-config cc:build-essential \
        fakeroot:fakeroot systemd-analyze:systemd systemd-sysusers:systemd systemd-tmpfiles:systemd
}
