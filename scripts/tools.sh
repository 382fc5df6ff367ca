# shellcheck shell=bash
# Finds or installs what the project's scripts need. Source it; its messages go to stderr.

die() {
    echo "ttcensus: $*" >&2
    exit 2
}

# Installs Debian packages where that needs no password, or stops with the command that does it.
install_packages() {
    local -a as_root=()
    if [ "$(id -u)" != 0 ]; then
        as_root=(sudo -n)
    fi
    if ! command -v apt-get >/dev/null || ! "${as_root[@]}" true 2>/dev/null; then
        die "some tools are missing. Install them with: sudo apt-get install --no-install-recommends $*"
    fi
    echo "ttcensus: installing $*" >&2
    local -a apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    { "${apt[@]}" update && "${apt[@]}" install -y --no-install-recommends "$@"; } </dev/null >/dev/null ||
        die "could not install $*. Try: sudo apt-get install --no-install-recommends $*"
}

# need COMMAND:PACKAGE... installs the package of each command that is missing. An absolute path may name any file.
need() {
    local pair
    local -a missing=()
    for pair in "$@"; do
        [[ $pair == /* && -e ${pair%%:*} ]] || command -v "${pair%%:*}" >/dev/null || missing+=("${pair#*:}")
    done
    if [ ${#missing[@]} -gt 0 ]; then
        install_packages "${missing[@]}"
    fi
}

# conda_prefix COMMAND PACKAGE[=VERSION] installs a conda-forge package in the user's cache if needed, and prints its folder.
# With more arguments, those are the packages, and the second only names the folder.
conda_prefix() {
    local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/ttcensus/tools/${2%%=*}
    local -a create=(micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "${@:$# > 2 ? 3 : 2}")
    if [ ! -x "$prefix/bin/$1" ]; then
        command -v micromamba >/dev/null || die "$2 is missing. Install micromamba and run: ${create[*]}"
        echo "ttcensus: installing $2" >&2
        CONDA_OVERRIDE_CUDA='' "${create[@]}" </dev/null >/dev/null || die "could not install $2. Try: ${create[*]}"
    fi
    echo "$prefix"
}

# Prints the folder of a real ttnn, which takes 1.7 GB. It has its own Python.
real_ttnn() {
    conda_prefix python tt-metalium=0.59
}

# Prints the folder of a real vLLM, which takes 3.6 GB. Its package is a CUDA build whose pins do not solve, so it is
# installed alone, beside what its Python needs to serve tokens.
real_vllm() {
    local prefix url
    prefix=$(conda_prefix python vllm-runtime python=3.11 pytorch-cpu torchvision 'transformers<5' aiohttp blake3 \
        cachetools cbor2 cloudpickle diskcache einops fastapi filelock gguf lark llguidance msgspec numba openai \
        openai-harmony partial-json-parser pillow prometheus_client protobuf psutil py-cpuinfo pybase64 pydantic \
        python-json-logger pyyaml pyzmq regex requests scipy sentencepiece setproctitle tiktoken uvloop watchfiles) || exit
    if [ ! -x "$prefix/bin/vllm" ]; then
        url=$(micromamba search --json --channel conda-forge 'vllm=0.10.2=*py311*' | grep -o -m 1 'https\?://[^"]*\.conda')
        micromamba install --yes --quiet --prefix "$prefix" --no-deps "$url" </dev/null >/dev/null ||
            die "could not install vllm 0.10.2 from conda-forge"
    fi
    echo "$prefix"
}

need_wheel_tools() {
    need /usr/lib/python3/dist-packages/setuptools:python3-setuptools /usr/lib/python3/dist-packages/wheel:python3-wheel
}

# need_conda COMMAND:PACKAGE... is like "need", but installs from conda-forge and adds each package to PATH.
need_conda() {
    local pair prefix
    for pair in "$@"; do
        command -v "${pair%%:*}" >/dev/null && continue
        prefix=$(conda_prefix "${pair%%:*}" "${pair#*:}") || exit
        # Last, so that the package's other programs, such as a Python, do not shadow the user's.
        export PATH=$PATH:$prefix/bin
    done
}

need_build_tools() {
    need mvn:maven make:make cc:build-essential
}

is_jdk() {
    local line
    [ -x "$1/bin/javac" ] && [ -r "$1/release" ] || return 1
    while read -r line; do
        if [[ $line =~ ^JAVA_VERSION=\"([0-9]+) ]]; then
            [ "${BASH_REMATCH[1]}" -ge 25 ]
            return
        fi
    done <"$1/release"
    return 1
}

# Sets $jdk to a JDK of release 25 or later. JAVA_HOME is left alone: a program that ttcensus starts may need another.
find_jdk() {
    for jdk in "${JAVA_HOME:-}" /usr/lib/jvm/*25* "${HOME:-}"/.sdkman/candidates/java/25* "${HOME:-}"/.jdks/*25* \
        /opt/*jdk*25* "${CONDA_PREFIX:-}/lib/jvm" /usr/lib/jvm/*; do
        is_jdk "$jdk" && return
    done
    jdk=$(command -v javac) && jdk=$(readlink -f "$jdk") && jdk=${jdk%/bin/javac} && is_jdk "$jdk"
}

need_jdk() {
    find_jdk && return
    if apt-cache show openjdk-25-jdk-headless >/dev/null 2>&1; then
        install_packages openjdk-25-jdk-headless
        find_jdk && return
    fi
    die "no JDK 25 found. Set JAVA_HOME to one, or install it with:" \
        "micromamba create -y -p ~/.jdks/conda -c conda-forge openjdk=25 && export JAVA_HOME=~/.jdks/conda/lib/jvm"
}

maven() {
    JAVA_HOME=$jdk mvn --batch-mode --no-transfer-progress -Dstyle.color=never "$@"
}

# The project's files that match the patterns, whether or not this is a git checkout.
sources() {
    local pattern
    for pattern in "$@"; do
        find . \( -name target -o -name .git \) -prune -o -type f -name "$pattern" -print
    done | sort
}
