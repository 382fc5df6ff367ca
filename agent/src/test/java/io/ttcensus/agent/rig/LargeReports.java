package io.ttcensus.agent.rig;

import io.ttcensus.agent.report.Origin;
import io.ttcensus.agent.report.Report;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.Culprit;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Limits;
import io.ttcensus.census.model.Recorder;
import io.ttcensus.census.model.StepId;
import io.ttcensus.census.model.StepLog;
import io.ttcensus.census.model.StepOps;
import io.ttcensus.census.model.StepRecord;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;

/** Censuses of three shapes, each of which makes an agent's JSON report of about 53 MB. */
public enum LargeReports {
    MANY_WORKLOADS(650, 100, 1, 0),
    MANY_CHIPS(2, 4900, 32, 0),
    TIMELINES(4, 100, 32, 50_000);

    private static final int STEP_RECORDS = 11;

    private final int workloads;
    private final int rows;
    private final int chips;
    private final int opsInAStep;

    LargeReports(int workloads, int rows, int chips, int opsInAStep) {
        this.workloads = workloads;
        this.rows = rows;
        this.chips = chips;
        this.opsInAStep = opsInAStep;
    }

    public Report report() {
        Random random = new Random(1);
        return new Report(
                new Census(IntStream.range(0, workloads)
                        .mapToObj(i -> workload("job-" + i, random))
                        .toList()),
                Origin.here(Origin.Kind.AGENT, "agent", List.of(), List.of()));
    }

    public long ops() {
        return 2L * workloads * rows * chips;
    }

    private Workload workload(String name, Random random) {
        Recorder recorder = new Recorder(new Limits(rows, Limits.DEFAULT.nameBytes()));
        List<DeviceKey> tallies = new ArrayList<>();
        for (int row = 0; row < rows; row++) {
            Key key = new Key("family" + row % 4, "function" + row % 10, row + 1);
            for (int chip = 0; chip < chips; chip++) {
                tallies.add(DeviceKey.unbatched(key, chip));
                recorder.record(tallies.getLast(), (20_000 + 100 * row + random.nextInt(1000)) / 1e9);
                recorder.record(tallies.getLast(), (20_000 + 100 * row + random.nextInt(1000)) / 1e9);
            }
        }
        Workload counted = recorder.workload(name, Clock.HOST, Steps.untimed(2, 2));
        return opsInAStep == 0
                ? counted
                : counted.with(new StepLog(
                        Map.of(),
                        IntStream.range(0, STEP_RECORDS)
                                .mapToObj(step -> slowStep(step, tallies, random))
                                .toList(),
                        List.of(),
                        List.of()));
    }

    private StepRecord slowStep(int number, List<DeviceKey> tallies, Random random) {
        StepOps.Builder ops = new StepOps.Builder(opsInAStep);
        for (int i = 0; i < opsInAStep; i++) {
            ops.add(new StepOps.Op(
                    tallies.get(i % tallies.size()), "", i * 1000L, 500 + random.nextInt(400), 1, 0, false));
        }
        Elapsed time = Elapsed.ofNanos(opsInAStep * 1000L);
        Culprit culprit = new Culprit(
                Culprit.Kind.values()[0],
                Optional.of(tallies.getFirst().key()),
                Optional.of(0L),
                Elapsed.ofNanos(opsInAStep * 500L));
        return new StepRecord(
                new StepId(true, number),
                time,
                false,
                Optional.of(new StepRecord.Slow(Elapsed.ofNanos(opsInAStep * 500L), culprit)),
                opsInAStep,
                false,
                ops.build());
    }
}
