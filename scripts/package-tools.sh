# shellcheck shell=bash
# Installs what the tests of scripts/package need. Source it after tools.sh.

need_package_tools() {
    need git:git dpkg-deb:dpkg objdump:binutils unzip:unzip pkg-config:pkg-config cc:build-essential \
        fakeroot:fakeroot systemd-analyze:systemd systemd-sysusers:systemd systemd-tmpfiles:systemd
}

may_make_containers() {
    [ "$(id -u)" = 0 ] && [ -w /sys/fs/cgroup ] && unshare --cgroup --net --pid --fork --mount-proc true 2>/dev/null
}

need_container_tools() {
    need mmdebstrap:mmdebstrap /usr/share/keyrings/debian-archive-keyring.gpg:debian-archive-keyring \
        systemd-nspawn:systemd-container podman:podman runc:runc /usr/lib/podman/netavark:netavark \
        /usr/lib/podman/aardvark-dns:aardvark-dns iptables:iptables ip:iproute2
    need_conda docker-compose:docker-compose
}

# Prints the path of an archive of a small Debian, which the tests boot and build images on. It takes 500 MB.
debian_root() {
    local archive=${XDG_CACHE_HOME:-$HOME/.cache}/ttcensus/tools/debian-12.tar
    if [ ! -f "$archive" ]; then
        echo "ttcensus: making $archive" >&2
        mkdir -p "${archive%/*}"
        # Without sources, the Dockerfile's apt-get needs no network. mmdebstrap expands the hook.
        # shellcheck disable=SC2016
        mmdebstrap --quiet --variant=apt --format=tar --include=systemd-sysv,dbus,curl,python3,gcc,libc6-dev,make \
            --customize-hook='chroot "$1" find /etc/apt -name "*.list" -delete -o -name "*.sources" -delete' \
            bookworm "$archive.part" </dev/null >&2 || die "could not make $archive with mmdebstrap"
        mv "$archive.part" "$archive"
    fi
    echo "$archive"
}
