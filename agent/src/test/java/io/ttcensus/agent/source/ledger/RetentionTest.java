package io.ttcensus.agent.source.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.Culprit;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.StepId;
import io.ttcensus.census.model.StepLog;
import io.ttcensus.census.model.StepOps;
import io.ttcensus.census.model.StepRecord;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RetentionTest {
    private static final DeviceKey CELL = DeviceKey.unbatched(new Key("f", "g", 1), 0);

    @Test
    void pastTheirNumberTheOldestTotalsAreForgottenAndCounted() {
        Retention retention = new Retention(EndedTotals.EMPTY, new Capacity(0, _ -> 1, 1, 0, Long.MAX_VALUE));
        for (int job = 0; job < Retention.MAX_SHRUNK + 10; job++) {
            end(retention, job, Workload.of("job-" + job, Clock.HOST, Map.of(CELL, Tally.untimed(1)), Steps.NONE));
        }

        assertThat(retention.endedTotals().forgotten()).isEqualTo(7);
        assertThat(retention.endedTotals().shrunk())
                .hasSize(Retention.MAX_SHRUNK)
                .first()
                .extracting(EndedTotals.Shrunk::name)
                .isEqualTo("job-7");
    }

    @Test
    void noNumberOfSteadyJobsTakesTheOpsOfAnOlderStall() {
        Retention retention =
                new Retention(EndedTotals.EMPTY, new Capacity(Integer.MAX_VALUE, _ -> 1, 1, 0, Long.MAX_VALUE));
        end(retention, 0, withStep(0, true));
        for (int job = 1; job <= 10; job++) {
            end(retention, job, withStep(job, false));
        }

        assertThat(retention.endedTotals().whole().workloads())
                .filteredOn(each -> each.log().records().stream()
                        .anyMatch(step -> !step.ops().isEmpty()))
                .map(Workload::name)
                .containsExactly("job-0", "job-8", "job-9", "job-10");
    }

    @Test
    void theStallsOfTheOldestJobsKeepTheirCulpritsWithoutTheirOps() {
        Retention retention =
                new Retention(EndedTotals.EMPTY, new Capacity(Integer.MAX_VALUE, _ -> 1, 1, 0, Long.MAX_VALUE));
        for (int job = 0; job < 10; job++) {
            end(retention, job, withStep(job, true));
        }

        assertThat(retention.endedTotals().whole().workloads())
                .allMatch(each -> each.log().slowestFirst().size() == 1)
                .filteredOn(each -> each.log().records().stream()
                        .allMatch(step -> step.ops().isEmpty()))
                .map(Workload::name)
                .containsExactly("job-0", "job-1");
    }

    private static void end(Retention retention, long nanos, Workload workload) {
        retention.add(Census.of(workload));
        retention.ended(workload.name(), nanos);
        retention.trim(List.of());
    }

    private static Workload withStep(int job, boolean isSlow) {
        int count = 48_000;
        StepOps ops = StepOps.onDemand(
                count,
                0,
                all -> IntStream.range(0, count).forEach(at -> all.add(new StepOps.Op(CELL, "", at, 1, 1, 0, false))));
        Elapsed second = Elapsed.ofSeconds(1);
        Optional<StepRecord.Slow> slow = Optional.of(new StepRecord.Slow(
                Elapsed.ZERO, new Culprit(Culprit.Kind.OP, Optional.of(CELL.key()), Optional.of(0L), second)));
        StepRecord step =
                new StepRecord(new StepId(false, job), second, false, slow.filter(_ -> isSlow), count, false, ops);
        return Workload.of("job-" + job, Clock.HOST, Map.of(), Steps.NONE)
                .with(new StepLog(Map.of(), List.of(step), List.of(), List.of()));
    }
}
