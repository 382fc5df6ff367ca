package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.TextFile;
import io.ttcensus.census.model.Cell;
import io.ttcensus.census.model.Clock;
import io.ttcensus.probe.Descriptor;
import io.ttcensus.probe.Probe;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;

/** Feeds a profile's recorded times through the probe, as if its model were running now. */
public final class Player {
    private final Path file;
    private final ProfileOptions options;
    private final Profile profile;
    private final Optional<DecodeTrace> decodeTrace;
    private final double speed;
    private final long startNanos = System.nanoTime();
    private final Map<Cell, Descriptor> descriptors = new HashMap<>();
    private final Map<Long, Double> chipSeconds = new HashMap<>();
    private final Map<Long, Long> playedOfRun = new HashMap<>();
    private String workload = "";
    private long played;
    private long recorded;

    /**
     * {@code profile} is an earlier pass over the file, so nothing is recorded from a file that would be refused.
     *
     * @param speed 1 is the chips' own pace, and infinity waits for nothing
     */
    public Player(Path file, ProfileOptions options, Profile profile, double speed) {
        this.file = file;
        this.options = options;
        this.profile = profile;
        this.decodeTrace = profile.decodeTrace();
        this.speed = speed;
    }

    public void playOnce() throws IOException {
        playedOfRun.clear();
        try (TextFile text = TextFile.open(file, _ -> {})) {
            ProfileReader.read(text, options, line -> {
                if (line instanceof Op op) {
                    play(op);
                }
            });
        }
        for (long step = 0; step < options.steps().orElse(0); step++) {
            Probe.recordStep(1, -1);
        }
    }

    public String workload() {
        return profile.name();
    }

    public long played() {
        return played;
    }

    /** Those that reached a row. */
    public long recorded() {
        return recorded;
    }

    private void play(Op op) {
        Optional<Op.Run> run = op.run()
                .filter(each -> decodeTrace.isPresent() && decodeTrace.get().hasAsStep(each));
        String wanted = run.isPresent() || decodeTrace.isEmpty() ? profile.name() : profile.otherName();
        if (!wanted.equals(workload)) {
            workload = wanted;
            Probe.setWorkload(wanted, Clock.KERNEL.label());
        }
        played++;
        if (op.fault().isPresent()) {
            Probe.recordLost(op.fault().get().label(), 1);
        } else {
            keepPace(op);
            recorded +=
                    descriptors.computeIfAbsent(op.cell(), Player::descriptor).record(op.seconds()) ? 1 : 0;
        }
        run.ifPresent(this::countTowardsStep);
    }

    private static Descriptor descriptor(Cell cell) {
        return Probe.descriptor(
                (int) cell.device(),
                cell.key().family(),
                cell.key().function(),
                cell.key().tiles());
    }

    private void countTowardsStep(Op.Run run) {
        TraceRuns runs = profile.runsOf(run.trace());
        if (playedOfRun.merge(run.number(), 1L, Long::sum) == runs.opsIn(run.number())) {
            OptionalLong nanos =
                    decodeTrace.orElseThrow().timesTokens() ? runs.nanosInOrder(run.number()) : OptionalLong.empty();
            Probe.recordStep(1, nanos.orElse(-1) / 1e9);
        }
    }

    /** Chips work side by side, so each has its own time line. */
    private void keepPace(Op op) {
        double dueSeconds = chipSeconds.merge(op.cell().device(), op.seconds(), Double::sum) / speed;
        for (double early = dueSeconds - elapsedSeconds(); early > 0; early = dueSeconds - elapsedSeconds()) {
            LockSupport.parkNanos((long) (early * 1e9));
        }
    }

    private double elapsedSeconds() {
        return (System.nanoTime() - startNanos) / 1e9;
    }
}
