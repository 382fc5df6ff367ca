package io.ttcensus.agent.source.profile;

import io.ttcensus.census.model.text.Units;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Leaves out the chips that ran only set-up kernels. The device's own report lists those without a name, also for a chip
 * that the model never used.
 */
final class IdleChips {
    static final String UNNAMED = "unnamed";

    /** A chip with more unnamed ops than this is at work. */
    private static final int MAX_SET_UP_OPS = 32;

    private static final int MAX_CHIPS = 4096;

    private final Map<Long, List<Op>> waiting = new TreeMap<>();
    private final Set<Long> working = new HashSet<>();

    /** Passes the op on, or holds it back until its chip has done some work. */
    void add(Op op, Consumer<Line> out) {
        long chip = op.deviceKey().device();
        if (working.contains(chip) || working.size() + waiting.size() > MAX_CHIPS) {
            out.accept(op);
            return;
        }
        List<Op> ops = waiting.computeIfAbsent(chip, _ -> new ArrayList<>());
        ops.add(op);
        if (!op.deviceKey().key().family().equals(UNNAMED) || op.run().isPresent() || ops.size() > MAX_SET_UP_OPS) {
            working.add(chip);
            waiting.remove(chip);
            ops.forEach(out);
        }
    }

    /** Call it after the last line. */
    Optional<String> warning() {
        List<Op> ops = waiting.values().stream().flatMap(List::stream).toList();
        String template = waiting.size() == 1
                ? "chip %s ran only %s, taking %s, and is left out"
                : "chips %s ran only %s, taking %s, and are left out";
        return Optional.of(template.formatted(
                        waiting.keySet().stream().map(String::valueOf).collect(Collectors.joining(", ")),
                        Units.count(ops.size(), "set-up kernel"),
                        Units.time(ops.stream()
                                .filter(Op::isTimed)
                                .mapToDouble(Op::seconds)
                                .sum())))
                .filter(_ -> !ops.isEmpty());
    }
}
