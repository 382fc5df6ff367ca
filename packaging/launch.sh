# shellcheck shell=bash
# How the JVM is started, from a checkout and from a package alike. It uses nothing from PATH.

# starts JAVA OPTION... tries out these options and the user's. It leaves out those that would write a file or start an
# agent, and any file of options that mentions one.
starts() (
    local effects='-(agent|javaagent|Xrun|Xlog|verbose|XX:[^[:space:]]*(File|Flags=|Record|Archive|AOT))|@'
    local variable word text parts kept
    for variable in JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS TTCENSUS_JAVA_OPTS _JAVA_OPTIONS; do
        read -r -d '' -a parts <<<"${!variable:-}"
        # Only the JVM can split a value that has quotes.
        [[ ${!variable:-} != *[\"\']* ]] || parts=("${!variable}")
        kept=
        for word in "${parts[@]}"; do
            text=$word
            [[ $word =~ ^(@|-XX:VMOptionsFile=)(.+) && -f ${BASH_REMATCH[2]} ]] && text=$(<"${BASH_REMATCH[2]}")
            [[ $text =~ $effects ]] || kept+=" $word"
        done
        export "$variable=$kept"
    done
    read -r -a parts <<<"$TTCENSUS_JAVA_OPTS"
    exec "$@" "${parts[@]}" -version
) </dev/null &>/dev/null

# Adds to $options what a program that ttcensus starts must inherit: the open file descriptors, and the environment as
# it was before this shell changed it. That goes through a pipe, since other users can read a command line.
pass_inheritance() {
    local link descriptors='' pipe
    local -a entries
    for link in /proc/self/fd/*; do
        [[ ! -L $link ]] || descriptors+=${link##*/},
    done
    mapfile -d '' -t entries </proc/self/environ
    exec {pipe}< <(((${#entries[@]} == 0)) || printf '%s\0' "${entries[@]}")
    options+=("-Dttcensus.descriptors=$descriptors" "-Dttcensus.environment=/proc/self/fd/$pipe")
}

# launch JAVA JAR ARGUMENT... does not return.
launch() {
    local java=$1 jar=$2
    local -a options=("@${BASH_SOURCE[0]%/*}/jvm.options") users
    shift 2

    # Only a package has ahead-of-time caches, and the JVM ignores one that is out of date. Some options, such as a
    # large young generation, keep a JVM with a cache from starting, so it is used only with options known to be safe.
    local given="${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${TTCENSUS_JAVA_OPTS:-} ${_JAVA_OPTIONS:-} "
    local safe='^( |-(D|Xmx|Xlog|XX:MaxRAM|XX:AOTMode=on)[^[:space:]]* )*$' cache=${jar%/*}/agent.aot
    [[ ! ${1:-} =~ ^(report|diff|history|top|play)$ ]] || cache=${jar%/*}/reports.aot
    if [[ -f $cache && $given =~ $safe ]]; then
        options+=("-XX:AOTCache=$cache" "-Xlog:aot*=off,cds*=off:stderr")
    fi

    # Large inputs and scrapes are worth the optimising compiler, if that does not spend its time on one huge method.
    if [[ ${1:-} =~ ^(serve|report|diff|play)$ ]]; then
        options+=(-XX:TieredStopAtLevel=4 -XX:FreqInlineSize=50 -XX:MaxInlineLevel=4 -XX:InlineSmallCode=500)
    fi

    case ${1:-} in
    # These end too soon for the heap to grow, and the serial collector costs least. It would conflict with the user's.
    report | diff) [[ ! $given =~ $safe ]] || options+=(-XX:+UseSerialGC -Xmn16m) ;;
    # A few native calls a second are not worth generating code for.
    serve) options+=(-Djdk.internal.foreign.DowncallLinker.USE_SPEC=false) ;;
    run | ladder) pass_inheritance ;;
    esac

    # The JVM raises its limit on open files, and a program that it starts would inherit that. Uprobes need the higher limit.
    local words=" $* "
    if [[ ${1:-} =~ ^(run|ladder)$ && ! "${words%% -- *} " =~ \ --spec[\ =] ]]; then
        options+=(-XX:-MaxFDLimit)
    fi

    # In the C locale, or one that is not installed, Java garbles every name and argument that is not ASCII.
    if [[ ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} =~ ^(C|POSIX|.*[Uu][Tt][Ff]-?8)$ ]]; then
        export LC_ALL=C.UTF-8
    fi

    # The JVM takes the last value of an option, so the user's override ours.
    read -r -a users <<<"${TTCENSUS_JAVA_OPTS:-}"

    # A JVM that cannot start exits with 1, which a script would take for a failed check, so the shell waits and turns
    # that into 2. Commands that need their signals replace the shell instead, unless the JVM is about to fail.
    if [[ ${1:-} =~ ^(diff|doctor)$ || ! -r $jar ]] || { [[ ${given// /} ]] && ! starts "$java" "${options[@]}"; }; then
        trap - EXIT
        "$java" "${options[@]}" "${users[@]}" -Dttcensus.checkFailed=101 -jar "$jar" "$@" || exit $(($? == 101 ? 1 : 2))
        exit 0
    fi
    exec "$java" "${options[@]}" "${users[@]}" -jar "$jar" "$@"
}
