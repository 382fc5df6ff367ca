# shellcheck shell=bash
# How the JVM is started, from a checkout and from a package alike. It uses nothing from PATH.

# With some options, such as a large young generation, a JVM that is given an ahead-of-time cache does not start. So it
# gets one only beside options that are known to do no harm.
suits_the_cache() {
    local option
    local -a given
    read -r -a given <<<"${TTCENSUS_JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${_JAVA_OPTIONS:-}"
    for option in "${given[@]}"; do
        [[ $option =~ ^-(D|Xmx|Xlog|XX:MaxRAM|XX:AOTMode=on$) ]] || return
    done
}

# launch JAVA JAR ARGUMENT... does not return.
launch() {
    local java=$1 jar=$2
    local -a options
    shift 2
    read -r -a options <<<"${TTCENSUS_JAVA_OPTS:-}"

    # A ratio of the user's must be able to stand beside the other one.
    if [[ ${options[*]} == *HeapFreeRatio* ]]; then
        options=(-XX:MinHeapFreeRatio=40 -XX:MaxHeapFreeRatio=70 "${options[@]}")
    fi

    # Only a package has this cache. One that is out of date is passed over.
    local cache=${jar%.jar}.aot
    if [[ -f $cache ]] && suits_the_cache; then
        options=("-XX:AOTCache=$cache" "-Xlog:aot*=off,cds*=off:stderr" "${options[@]}")
    fi

    case ${1:-} in
    # Reading a large profile is worth the optimising compiler, if that does not spend its time on one huge method.
    report | diff | play) options=(-XX:TieredStopAtLevel=4 -XX:FreqInlineSize=50 "${options[@]}") ;;
    # A few native calls a second are not worth generating code for.
    serve) options=(-Djdk.internal.foreign.DowncallLinker.USE_SPEC=false "${options[@]}") ;;
    esac

    # The JVM raises its limit on open files, and a program that it starts would inherit that. Uprobes need the files.
    local words=" $* "
    if [[ ${1:-} =~ ^(run|ladder)$ && ! "${words%% -- *} " =~ \ --spec[\ =] ]]; then
        options+=(-XX:-MaxFDLimit)
    fi

    # In the C locale, or one that is not installed, Java garbles every name and argument that is not ASCII. Programs
    # that ttcensus starts get their own locale back.
    if [[ ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} =~ ^(C|POSIX|.*[Uu][Tt][Ff]-?8)$ ]]; then
        options+=("-Dttcensus.givenLcAll=${LC_ALL:-}")
        export LC_ALL=C.UTF-8
    fi

    exec "$java" "@${BASH_SOURCE[0]%/*}/jvm.options" "${options[@]}" -jar "$jar" "$@"
}
