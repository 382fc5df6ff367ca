# shellcheck shell=bash
# How the JVM is started, from a checkout and from a package alike. It uses nothing from PATH.

# add_options ARRAY TEXT [PREFIX [DEPTH]] appends the options in TEXT, and those in the files that they name. As the
# JVM does, it takes quotes and comments into account.
add_options() {
    local -n into=$1
    local text=$2 prefix=${3:-} depth=${4:-0} word
    local next=$'^[[:space:]]*(#[^\n]*|("[^"]*"|\'[^\']*\'|[^[:space:]"\'])+)'
    while [[ $text =~ $next ]]; do
        text=${text:${#BASH_REMATCH[0]}}
        word=${BASH_REMATCH[1]//[\"\']/}
        [[ $word != \#* ]] || continue
        into+=("$prefix$word")
        if [[ $word =~ ^(@|-XX:VMOptionsFile=|(-XX:)Flags=)(.+) && -f ${BASH_REMATCH[3]} && -r ${BASH_REMATCH[3]} ]] &&
            ((depth < 2)); then
            add_options "$1" "$(<"${BASH_REMATCH[3]}")" "${BASH_REMATCH[2]}" $((depth + 1))
        fi
    done
}

# Sets $topic to what an option decides. Two options with one topic may override or contradict each other.
find_topic() {
    case $1 in
    -XX:?UseG1GC | -XX:+UseSerialGC | -XX:+UseParallelGC | -XX:+AggressiveHeap) topic=collector ;;
    -XX:+UseZGC | -XX:+UseShenandoahGC | -XX:+UseEpsilonGC) topic=collector ;;
    -XX:ParallelGCThreads=* | -XX:ConcGCThreads=*) topic=threads ;;
    -XX:M??HeapFreeRatio=* | -Xm??f*) topic=ratios ;;
    -XX:?TieredCompilation | -XX:TieredStopAtLevel=* | -XX:CompilationMode=*) topic=compiler ;;
    -XX:?UseCompactObjectHeaders | -XX:?UseCompressedClassPointers | -XX:LockingMode=*) topic=headers ;;
    -Xlog:disable | -Xlog:all=warning:stderr) topic=warnings ;;
    -Xlog*) topic=$1 ;;
    -XX:[+-]*) topic=${1:5} ;;
    *) topic=option${1%%=*} ;;
    esac
}

# With some options, such as a large young generation, a JVM that is given an ahead-of-time cache does not start. So it
# gets one only beside options that are known to do no harm.
suits_the_cache() {
    local option
    for option in "$@"; do
        [[ $option =~ ^-(D|Xmx|Xlog|XX:MaxRAM|XX:AOTMode=on$) ]] || return
    done
}

# starts_with JAVA OPTION... tries the options out, apart from those that write a file or start something.
starts_with() {
    local java=$1 option
    local -a inert=()
    for option in "${@:2}"; do
        [[ $option =~ ^(@|-(agent|javaagent|Xrun|Xlog|verbose|XX:.*(File|Flags=|Record|Archive|AOT))) ]] || inert+=("$option")
    done
    (
        unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
        exec "$java" "${inert[@]}" -version
    ) </dev/null &>/dev/null
}

# launch JAVA JAR ARGUMENT... does not return.
launch() {
    local java=$1 jar=$2 text option topic
    local -a given=() ours=() options=() last
    local -A decided=()
    shift 2
    for text in "${JAVA_TOOL_OPTIONS:-}" "${JDK_JAVA_OPTIONS:-}" "${TTCENSUS_JAVA_OPTS:-}" "${_JAVA_OPTIONS:-}"; do
        add_options given "$text"
    done
    add_options ours "$(<"${BASH_SOURCE[0]%/*}/jvm.options")"

    # Only a package has this cache. One that is out of date is passed over.
    local cache=${jar%.jar}.aot
    if [[ -f $cache ]] && suits_the_cache "${given[@]}"; then
        ours+=("-XX:AOTCache=$cache" "-Xlog:aot*=off,cds*=off:stderr")
    fi

    case ${1:-} in
    # Reading a large profile is worth the optimising compiler, if that does not spend its time on one huge method.
    report | diff | play) ours+=(-XX:TieredStopAtLevel=4 -XX:FreqInlineSize=50) ;;
    # A few native calls a second are not worth generating code for.
    serve) ours+=(-Djdk.internal.foreign.DowncallLinker.USE_SPEC=false) ;;
    esac

    # The JVM raises its limit on open files, and a program that it starts would inherit that. Uprobes need the files.
    local words=" $* "
    if [[ ${1:-} =~ ^(run|ladder)$ && ! "${words%% -- *} " =~ \ --spec[\ =] ]]; then
        ours+=(-XX:-MaxFDLimit)
    fi

    # In the C locale, or one that is not installed, Java garbles every name and argument that is not ASCII. Programs
    # that ttcensus starts get their own locale back.
    if [[ ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} =~ ^(C|POSIX|.*[Uu][Tt][Ff]-?8)$ ]]; then
        ours+=("-Dttcensus.givenLcAll=${LC_ALL:-}")
        export LC_ALL=C.UTF-8
    fi

    # The user's options win. Order alone cannot see to that: the JVM reads two of the variables before its command
    # line, and refuses two collectors wherever they stand.
    for option in "${given[@]}"; do
        find_topic "$option"
        decided[$topic]=1
        if [[ $topic == collector && $option != -XX:+UseG1GC ]]; then
            decided[threads]=1
        fi
    done
    for option in "${ours[@]}"; do
        find_topic "$option"
        [[ ${decided[$topic]:-} ]] || options+=("$option")
    done
    # Our settings for stdout and stderr cover every tag, so the user's for those two are said again after them.
    for option in "${given[@]}"; do
        if [[ $option =~ ^-(verbose.*|Xlog(:[^:]*(:(stdout|stderr)?(:.*)?)?)?)$ && $option != -Xlog:disable ]]; then
            options+=("$option")
        fi
    done

    read -r -a last <<<"${TTCENSUS_JAVA_OPTS:-}"
    # Status 1 must only ever mean a failed check, and a JVM that cannot start has the same. So the shell stays to tell
    # them apart: for diff always, and for the commands that want their signals only where the JVM looks like failing.
    if [[ ${1:-} == diff || ! -r $jar ]] || { ((${#given[@]})) && ! starts_with "$java" "${options[@]}" "${given[@]}"; }; then
        trap - EXIT
        "$java" "${options[@]}" "${last[@]}" -Dttcensus.checkFailed=101 -jar "$jar" "$@" || exit $(($? == 101 ? 1 : 2))
        exit 0
    fi
    exec "$java" "${options[@]}" "${last[@]}" -jar "$jar" "$@"
}
