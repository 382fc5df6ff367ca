package io.ttcensus.agent.source.profile;

import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.Variant;
import io.ttcensus.probe.Descriptor;
import io.ttcensus.probe.Probe;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;

/** Feeds a profile's recorded times through the probe, as if its model were running now. */
public final class Player {

    private final Profile profile;
    private final double speed;
    private final long startNanos = System.nanoTime();
    private final Map<Variant, Descriptor> descriptors = new HashMap<>();
    private final Map<Long, Double> chipSeconds = new HashMap<>();

    /** A step is played once all of it has been read, since a file may list one chip's steps before the next chip's. */
    private final IdentityHashMap<Step, Partial> waiting = new IdentityHashMap<>();

    private String workload = "";
    private long played;
    private long recorded;

    private record Sample(
            Descriptor descriptor, long device, double seconds, Optional<Loss> fault, double startSeconds) {}

    /** A step so far, with each chip's part of each run. */
    private record Partial(List<Sample> samples, Map<List<Long>, Timeline> lines) {}

    /**
     * {@code profile} is an earlier pass over the file, so nothing is recorded from a file that would be refused.
     *
     * @param speed 1 is the chips' own pace, and infinity waits for nothing
     */
    public Player(Profile profile, double speed) {
        this.profile = profile;
        this.speed = speed;
    }

    public void playOnce() throws IOException {
        profile.forEachLine(line -> {
            if (line instanceof Op op) {
                take(op);
            }
        });
        for (long step = 0; step < profile.options.steps().orElse(0); step++) {
            Probe.recordStep(profile.options.tokensPerStep(), -1);
        }
    }

    public String workload() {
        return profile.name;
    }

    public long played() {
        return played;
    }

    /** Those that reached a row. */
    public long recorded() {
        return recorded;
    }

    private void take(Op op) {
        Descriptor descriptor = descriptors.computeIfAbsent(
                new Variant(op.deviceKey(), profile.specOf(op).orElse("")), Player::descriptor);
        Step step = op.run().flatMap(profile.plan::stepOf).orElse(null);
        if (step == null) {
            enter(profile.workloadOf(op));
            play(new Sample(descriptor, op.deviceKey().device(), op.seconds(), op.fault(), -1));
            return;
        }
        Partial partial = waiting.computeIfAbsent(step, _ -> new Partial(new ArrayList<>(), new HashMap<>()));
        List<Sample> samples = partial.samples;
        samples.add(new Sample(
                descriptor, op.deviceKey().device(), op.seconds(), op.fault(), startSeconds(op, step, partial)));
        if (samples.size() == step.ops()) {
            waiting.remove(step);
            enter(profile.name);
            samples.forEach(this::play);
            Probe.recordStep(profile.plan.tokensPerStep(), step.nanos().orElse(-1) / 1e9);
        }
    }

    /** On each chip, a run begins where those before it ended. */
    private static double startSeconds(Op op, Step step, Partial partial) {
        long chip = op.deviceKey().device();
        Op.Run own = op.run().orElseThrow();
        long before = step.runs().stream()
                .takeWhile(run -> !run.equals(own))
                .mapToLong(run -> partial.lines
                        .getOrDefault(List.of(run.trace(), chip), new Timeline())
                        .spanNanos())
                .sum();
        OptionalLong start = partial.lines
                .computeIfAbsent(List.of(own.trace(), chip), _ -> new Timeline())
                .add(op);
        return start.isEmpty() ? -1 : (double) Math.max(0, before + start.getAsLong()) / 1e9;
    }

    private void enter(String wanted) {
        if (!wanted.equals(workload)) {
            workload = wanted;
            Probe.setWorkload(wanted, Clock.KERNEL.label());
        }
    }

    private void play(Sample sample) {
        played++;
        if (sample.fault.isPresent()) {
            Probe.recordLost(sample.fault.get().label(), 1);
        } else {
            keepPace(sample);
            recorded += sample.descriptor.recordAt(sample.startSeconds, sample.seconds, 0) ? 1 : 0;
        }
    }

    private static Descriptor descriptor(Variant variant) {
        Key key = variant.deviceKey().key();
        int device = (int) variant.deviceKey().device();
        Descriptor plain = key.hasTiles()
                ? Probe.descriptor(device, key.family(), key.function(), key.tiles())
                : Probe.descriptorWithoutTiles(device, key.family(), key.function());
        return variant.spec().isEmpty() ? plain : plain.described(variant.spec());
    }

    /** Chips work in parallel, so each is paced by itself. */
    private void keepPace(Sample sample) {
        double dueSeconds = chipSeconds.merge(sample.device, sample.seconds, Double::sum) / speed;
        for (double early = dueSeconds - elapsedSeconds(); early > 0; early = dueSeconds - elapsedSeconds()) {
            LockSupport.parkNanos((long) (early * 1e9));
        }
    }

    private double elapsedSeconds() {
        return (System.nanoTime() - startNanos) / 1e9;
    }
}
