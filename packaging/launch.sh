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

    # In the C locale Java can open no file whose name is not ASCII. Programs that ttcensus starts get their own
    # locale back.
    if [ -z "${LC_ALL:-}${LC_CTYPE:-}" ] && [[ ${LANG:-C} =~ ^(C|POSIX)$ ]]; then
        export LC_CTYPE=C.UTF-8
        options+=(-Dttcensus.localeWasSet=true)
    fi

    # The JVM's own warnings go to stderr, since stdout carries results.
    exec "$java" -XX:+UseSerialGC -XX:+UseCompactObjectHeaders -XX:-UsePerfData -Xms16m \
        -Xlog:disable -Xlog:all=warning:stderr "${options[@]}" -jar "$jar" "$@"
}
