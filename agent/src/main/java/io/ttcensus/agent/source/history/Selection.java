package io.ttcensus.agent.source.history;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.report.HistoryEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Which entries to take: those of a workload, or of all, that touch a period or else lie wholly {@code inside} it. */
public record Selection(Optional<String> workload, Instant since, Instant until, boolean inside) {
    /** The store counts nanoseconds since 1970 in 64 bits. */
    private static final Instant LATEST = Instant.EPOCH.plusNanos(Long.MAX_VALUE);

    public static final Selection ALL = of(Optional.empty(), Optional.empty(), Optional.empty());

    /** An entry that ends just as the period begins does not touch it, unless it has no length. {@link #takes} has the last word. */
    static final String SQL = "(?1 IS NULL OR workload = ?1) AND (ended > ?2 OR began >= ?2) AND began < ?3";

    public static Selection of(Optional<String> workload, Optional<Instant> since, Optional<Instant> until) {
        if (since.isPresent() && until.isPresent() && !since.get().isBefore(until.get())) {
            throw new BadInputException("the period is empty: give a \"since\" that is before its \"until\"");
        }
        return new Selection(workload, since.orElse(Instant.EPOCH), until.orElse(LATEST), false);
    }

    public Selection onlyInside() {
        return new Selection(workload, since, until, true);
    }

    Selection ofEveryWorkload() {
        return new Selection(Optional.empty(), since, until, inside);
    }

    boolean takes(HistoryEntry entry) {
        return workload.map(entry.workload()::equals).orElse(true)
                && (entry.ended().isAfter(since) || !entry.began().isBefore(since))
                && entry.began().isBefore(until)
                && !(inside && (entry.began().isBefore(since) || entry.ended().isAfter(until)));
    }

    static long nanos(Instant time) {
        return TimeUnit.NANOSECONDS.convert(Duration.between(Instant.EPOCH, time));
    }
}
