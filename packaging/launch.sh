# shellcheck shell=bash
# How the JVM is started, from a checkout and from a package alike. It uses nothing from PATH.

# launch JAVA JAR ARGUMENT... does not return.
launch() {
    local java=$1 jar=$2
    local -a options
    shift 2
    read -r -a options <<<"${TTCENSUS_JAVA_OPTS:-}"

    # Reading a large profile is worth the optimising compiler. For the rest it only costs memory and start-up time.
    case ${1:-} in
    report | diff | play) ;;
    *) options=(-XX:TieredStopAtLevel=1 "${options[@]}") ;;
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

    # The JVM's own warnings go to stderr, since stdout carries results.
    exec "$java" -XX:+UseSerialGC -XX:+UseCompactObjectHeaders -XX:-UsePerfData -Xms16m -XX:-ShrinkHeapInSteps \
        -Xlog:disable -Xlog:all=warning:stderr "${options[@]}" -jar "$jar" "$@"
}
