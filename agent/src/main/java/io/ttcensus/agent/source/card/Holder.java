package io.ttcensus.agent.source.card;

import io.ttcensus.agent.io.OptionalFiles;
import io.ttcensus.bindings.segment.ProcessId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A process that has a card open, as {@code /proc} shows it. A text that is not known is empty.
 *
 * @param self its id in its own pid namespace, as its segment gives it; absent where that cannot be read
 */
public record Holder(int card, Optional<ProcessId> self, String podUid, String containerId) {
    private static final Pattern POD =
            Pattern.compile("[/-]pod(\\p{XDigit}{8}(?:[-_]?\\p{XDigit}{4}){3}[-_]?\\p{XDigit}{12})");
    private static final Pattern CONTAINER =
            Pattern.compile("[/:-](\\p{XDigit}{64})(?:\\.scope)?(?:/|$)", Pattern.MULTILINE);
    private static final Pattern PIDS = Pattern.compile("^NSpid:(.*)$", Pattern.MULTILINE);

    public static Holder read(Path proc, int card, long pid) {
        Path process = proc.resolve(Long.toString(pid));
        String cgroups = text(process.resolve("cgroup"));
        return new Holder(card, self(proc, process), last(POD, cgroups).replace('_', '-'), last(CONTAINER, cgroups));
    }

    /**
     * Reading another user's namespace needs privilege. But if that process and this one each have only one pid, they
     * are in the same namespace.
     */
    private static Optional<ProcessId> self(Path proc, Path process) {
        List<Long> pids = Pattern.compile("\\d{1,10}")
                .matcher(last(PIDS, text(process.resolve("status"))))
                .results()
                .map(pid -> Long.valueOf(pid.group()))
                .toList();
        if (pids.isEmpty()) {
            return Optional.empty();
        }
        return namespaceOf(process)
                .or(() -> pids.size() == 1
                                && !last(PIDS, text(proc.resolve("self/status")))
                                        .strip()
                                        .matches(".*\\s.*")
                        ? namespaceOf(proc.resolve("self"))
                        : Optional.empty())
                .map(namespace -> new ProcessId(namespace, pids.getLast()));
    }

    public static Optional<Long> namespaceOf(Path process) {
        try {
            return Optional.of(Long.valueOf(
                    Files.readSymbolicLink(process.resolve("ns/pid")).toString().replaceAll("\\D", "")));
        } catch (IOException | NumberFormatException e) {
            return Optional.empty();
        }
    }

    private static String last(Pattern pattern, String text) {
        return pattern.matcher(text)
                .results()
                .map(match -> match.group(1))
                .reduce((_, later) -> later)
                .orElse("");
    }

    private static String text(Path file) {
        return OptionalFiles.text(file).orElse("");
    }
}
