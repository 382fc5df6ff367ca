package io.ttcensus.agent.source.history;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.BadJsonException;
import io.ttcensus.agent.io.Heap;
import io.ttcensus.agent.report.HistoryEntry;
import io.ttcensus.agent.report.Period;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.WorkloadId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;

/** Adds up entries, newest first, for a report. Users and clocks stay apart, and the latest to use a name keeps it. */
public final class Sum {
    private final long mostBytes;
    private final SequencedMap<WorkloadId, Part> parts = new LinkedHashMap<>();
    private final Map<String, Long> userOfName = new HashMap<>();
    private final Set<String> warnings = new LinkedHashSet<>();
    private Optional<Period> covered = Optional.empty();
    private long bytes;

    private record Part(Workload counts, long bytes) {}

    Sum(long mostBytes) {
        this.mostBytes = mostBytes;
    }

    Sum add(Piece piece) {
        return add(piece, Optional.empty());
    }

    /** Leaves it out unless it counts under the {@code wanted} name, which may have a qualifier that its entry lacks. */
    Sum add(Piece piece, Optional<String> wanted) {
        HistoryEntry entry = piece.entry();
        if (wanted.isPresent() && !(wanted.get() + "@").startsWith(entry.workload() + "@")) {
            return this;
        }
        if (bytes + piece.heapBytes() > mostBytes) {
            throw new BadInputException("the report needs more than the " + (Math.max(0, mostBytes) >> 20)
                    + " MiB that the agent's heap has free: choose a shorter period or one workload. For the agent, "
                    + Heap.REMEDY);
        }
        Workload counts;
        try {
            counts = piece.counts();
        } catch (BadJsonException e) {
            // SQLite has no checksums, so it does not notice damage inside a value.
            warnings.add("entry " + entry.id() + ", of " + entry.workload() + ", is damaged on disk and is left out");
            return this;
        }
        WorkloadId own = apart(counts.id(), entry.user());
        WorkloadId id = wanted.orElse("").equals(own.qualifiedByClock().name()) ? own.qualifiedByClock() : own;
        if (!wanted.orElse(id.name()).equals(id.name())) {
            return this;
        }
        Part later = parts.remove(id);
        Workload sum = later == null ? counts.with(id) : counts.with(id).plus(later.counts);
        Part part = new Part(sum, HeapSize.of(sum));
        parts.putFirst(id, part);
        bytes += part.bytes - (later == null ? 0 : later.bytes);
        if (later != null && !later.counts.settings().build().equals(entry.build())) {
            warnings.add(id.name() + " blends several builds: \"ttcensus history\" says when each ran");
        }
        if (entry.endedInStep()) {
            warnings.add("a process of " + id.name() + " ended inside a step or a hang");
        }
        covered = Optional.of(covered.orElse(entry.period()).span(entry.period()));
        return this;
    }

    private WorkloadId apart(WorkloadId id, Optional<Long> user) {
        if (user.isEmpty() || user.get().equals(userOfName.computeIfAbsent(id.sharedName(), _ -> user.get()))) {
            return id;
        }
        WorkloadId qualified = apart(id.qualifiedByUser(user.get()), user);
        warnings.add("several users ran " + id.name() + ", so that of user " + user.get() + " is " + qualified.name());
        return qualified;
    }

    public Census census() {
        return new Census(parts.values().stream()
                        .map(part -> part.counts.withTallies(Tally::withoutEarlierWarmUp))
                        .toList())
                .withDistinctNames();
    }

    /** The time that the entries really cover, if there is any. */
    public Optional<Period> covered() {
        return covered;
    }

    public List<String> warnings() {
        return List.copyOf(warnings);
    }
}
