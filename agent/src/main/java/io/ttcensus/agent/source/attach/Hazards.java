package io.ttcensus.agent.source.attach;

import io.ttcensus.agent.io.BadInputException;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Refuses the programs that a return probe could kill. The kernel replaces a probed call's return address with one of
 * its own, which an unwinder cannot follow and which is valid only on the thread's own stack.
 */
final class Hazards {
    private static final Set<String> UNWINDERS =
            Set.of("__gxx_personality_v0", "__cxa_throw", "rust_eh_personality", "jump_fcontext");

    /** Every C library defines these, so only an import shows that a program switches stacks. */
    private static final Set<String> STACK_SWITCHES = Set.of("swapcontext", "setcontext");

    private static final Pattern RELEASE = Pattern.compile("6\\.(11|12|13)(?!\\d)(?:\\.(\\d{1,4}))?");

    private Hazards() {}

    static boolean isHazard(String symbol) {
        return UNWINDERS.contains(symbol) || STACK_SWITCHES.contains(symbol);
    }

    static void checkCode(Symbols symbols, Set<Program.Binary> withReturnProbes, boolean returnsNormally) {
        symbols.files().forEach((binary, elf) -> {
            if (elf.isGo() && withReturnProbes.contains(binary)) {
                throw new BadInputException(binary.baseName() + " has Go code, whose moving stacks crash under a return"
                        + " probe: name a function in a C library that it calls, or add the probe to the program");
            }
            Optional<String> hazard = Stream.concat(
                            elf.imports().stream().filter(Hazards::isHazard),
                            elf.functions().stream().map(Elf.Function::name).filter(UNWINDERS::contains))
                    .sorted()
                    .findFirst();
            if (hazard.isPresent() && !returnsNormally) {
                throw new BadInputException(
                        binary.baseName() + " uses " + hazard.get() + ", and an exception or a switch"
                                + " of stacks that leaves a probed submit function would kill the program: if none ever can, put"
                                + " \"returnsNormally\": true in the spec");
            }
        });
    }

    /** Linux 6.11 to 6.13 return from a probed function through a system call, which a seccomp filter may refuse. */
    static void checkKernel(String release, boolean filtered) {
        Matcher version = RELEASE.matcher(release);
        if (!filtered || !version.lookingAt()) {
            return;
        }
        int patch = version.group(2) == null ? 0 : Integer.parseInt(version.group(2));
        boolean fixed = switch (version.group(1)) {
            case "12" -> patch >= 14;
            case "13" -> patch >= 3;
            default -> false;
        };
        if (!fixed) {
            throw new BadInputException("on Linux " + release + " a return probe can kill a process that has a seccomp"
                    + " filter: use Linux 6.14 or later, or run the program and ttcensus without one");
        }
    }
}
