package io.ttcensus.census.answers;

import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.WorkloadId;
import java.lang.ref.SoftReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The latest answers of each workload, so that they are worked out again only when its counts have changed and somebody
 * asks. It is thread-safe. The references are soft, so the cache never takes heap that counts need.
 */
public final class AnswerCache {
    private final Map<WorkloadId, SoftReference<Answers>> totals = new ConcurrentHashMap<>();
    private final Map<WorkloadId, SoftReference<Answers>> recent = new ConcurrentHashMap<>();

    /** Answers the workloads of a census of totals, and forgets any others. */
    public Function<Workload, Answers> ofTotals(Census census) {
        return answering(census, totals);
    }

    /** The same for the recent window. */
    public Function<Workload, Answers> ofRecent(Census census) {
        return answering(census, recent);
    }

    private static Function<Workload, Answers> answering(Census census, Map<WorkloadId, SoftReference<Answers>> held) {
        held.keySet().retainAll(census.workloads().stream().map(Workload::id).collect(Collectors.toSet()));
        return workload -> {
            SoftReference<Answers> last = held.get(workload.id());
            Answers answers = last == null ? null : last.get();
            if (answers == null || !answers.workload().equals(workload)) {
                answers = Answers.of(workload);
                held.put(workload.id(), new SoftReference<>(answers));
            }
            return answers;
        };
    }
}
