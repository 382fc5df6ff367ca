package io.ttcensus.agent.source.ledger;

import io.ttcensus.census.model.WorkloadId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Chooses the name that a process's workload is shown under, once. While one user's process runs under a name, another
 * user's gets {@code NAME@uidN}. A name that is shown with another clock gives {@code NAME@CLOCK}.
 */
final class WorkloadNames {
    private final LiveView view;
    private final Collection<TrackedSegment> running;

    /** Those that ended in this poll. A backlog is read in the order that it started, so they held their names meanwhile. */
    private final List<TrackedSegment> justEnded = new ArrayList<>();

    /** {@code running} is a live view of the segments. */
    WorkloadNames(LiveView view, Collection<TrackedSegment> running) {
        this.view = view;
        this.running = running;
    }

    void ended(TrackedSegment segment) {
        justEnded.add(segment);
    }

    void endPoll() {
        justEnded.clear();
    }

    WorkloadId choose(WorkloadId own, TrackedSegment segment) {
        justEnded.removeIf(other -> !other.seen.isAfter(segment.started));
        List<WorkloadId> taken = new ArrayList<>();
        Set<String> ofOthers = new HashSet<>();
        WorkloadId id = own;
        for (TrackedSegment other :
                Stream.concat(running.stream(), justEnded.stream()).toList()) {
            for (WorkloadId theirs : other.ownIds()) {
                WorkloadId shown = other.shownId(theirs);
                taken.add(shown);
                if (segment.user.isEmpty() || other.user.isEmpty()) {
                    continue;
                }
                if (!other.user.equals(segment.user)) {
                    ofOthers.add(shown.sharedName());
                } else if (theirs.equals(own)) {
                    return shown;
                } else if (theirs.sharedName().equals(own.sharedName())) {
                    // A prefill that begins late stays with its decode.
                    WorkloadId apart = own.qualifiedByUser(segment.user.get());
                    id = shown.sharedName().startsWith(apart.sharedName()) ? apart : id;
                }
            }
        }
        return free(id, segment.user, ofOthers, taken);
    }

    /** For counts whose user is not known. */
    WorkloadId choose(WorkloadId own) {
        return free(own, Optional.empty(), Set.of(), List.of());
    }

    private WorkloadId free(WorkloadId id, Optional<Long> user, Set<String> ofOthers, List<WorkloadId> taken) {
        if (ofOthers.contains(id.sharedName())) {
            return free(id.qualifiedByUser(user.orElseThrow()), user, ofOthers, taken);
        }
        boolean hasOtherClock = Stream.concat(
                        view.clockOf(id.name()).stream(),
                        taken.stream()
                                .filter(other -> other.name().equals(id.name()))
                                .map(WorkloadId::clock))
                .anyMatch(clock -> clock != id.clock());
        return hasOtherClock ? free(id.qualifiedByClock(), user, ofOthers, taken) : id;
    }
}
