package io.ttcensus.agent.report;

import io.ttcensus.agent.io.JsonOut;
import io.ttcensus.census.fit.Family;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.Losses;
import io.ttcensus.census.model.Replays;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Settings;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.model.time.Histogram;
import io.ttcensus.census.model.time.Scale;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;

/** Writes everything that was counted. {@link CensusReader} reads it back whole. */
public final class CensusWriter {
    private final JsonOut out;

    /** Adds what is worked out from the counts, each inside its own object. A reader ignores it. */
    public interface Extras {
        Extras NONE = new Extras() {};

        default void addTo(Workload workload) {}

        default void addTo(Family family) {}

        default void addTo(Row row) {}
    }

    public CensusWriter(JsonOut out) {
        this.out = out;
    }

    public void write(Census census, Function<Workload, Extras> extras) {
        out.objects("workloads", census.workloads(), workload -> write(workload, extras.apply(workload)));
    }

    public void write(Key key) {
        out.put("family", key.family()).put("function", key.function()).put("tiles", key.tiles());
    }

    /** For a document with figures of its own, beside which these must stand. */
    public void writeLosses(Workload workload) {
        out.put("name", workload.name())
                .put("clock", workload.clock().label())
                .put("rearms", workload.total().rearms());
        write(workload.losses());
    }

    private void write(Workload workload, Extras extras) {
        Steps steps = workload.steps();
        out.put("name", workload.name()).put("clock", workload.clock().label());
        out.put("steps", steps.steps()).put("tokens", steps.tokens());
        write(workload.losses());
        out.objects("families", Family.allOf(workload), family -> {
            out.put("family", family.name());
            write(family.total());
            extras.addTo(family);
            write(workload.durations().getOrDefault(family.name(), Histogram.EMPTY), Scale.DESCRIPTORS);
            out.objects("rows", family.rows(), row -> write(row, extras));
        });
        out.object("timedSteps", () -> {
            out.put("tokens", steps.timedTokens()).put("seconds", steps.time());
            out.put("outsideSeconds", steps.outsideTime()).put("examinedSeconds", steps.examinedTime());
            write(steps.durations(), Scale.STEPS);
        });
        write(workload.replays());
        if (!workload.settings().equals(Settings.NONE)) {
            out.object("settings", () -> write(workload.settings()));
        }
        extras.addTo(workload);
    }

    private void write(Losses losses) {
        out.object(
                "invalid",
                () -> Loss.Kind.INVALID.reasons().forEach(loss -> out.put(loss.label(), losses.count(loss))));
        out.object(
                "dropped",
                () -> Loss.Kind.DROPPED.reasons().forEach(loss -> out.put(loss.label(), losses.count(loss))));
        out.put("droppedSeconds", losses.droppedTime()).put("filtered", losses.count(Loss.FILTERED));
    }

    private void write(Row row, Extras extras) {
        out.put("function", row.key().function()).put("tiles", row.key().tiles());
        write(row.total());
        extras.addTo(row);
        writeDevices(row.devices());
        out.objects("batches", row.batches().entrySet(), batch -> {
            out.put("depth", batch.getKey());
            write(row.atDepth(batch.getKey()));
            writeDevices(batch.getValue());
        });
    }

    private void writeDevices(Map<Long, Tally> devices) {
        out.objects("devices", devices.entrySet(), device -> {
            out.put("device", device.getKey());
            write(device.getValue());
            out.put("squaredSeconds", device.getValue().squaredSeconds());
        });
    }

    private void write(Tally tally) {
        out.put("ops", tally.ops()).put("seconds", tally.time());
        out.put("recoveredOps", tally.recoveredOps()).put("recoveredSeconds", tally.recoveredTime());
        out.put("rearms", tally.rearms()).put("failedOps", tally.failedOps());
    }

    private void write(Histogram histogram, Scale scale) {
        out.objects("buckets", histogram.counts().entrySet(), bucket -> {
            if (bucket.getKey() < scale.buckets() - 1) {
                out.put("upToSeconds", Elapsed.ofNanos(scale.upperNanos(bucket.getKey())));
            }
            out.put("count", bucket.getValue());
        });
    }

    private void write(Replays replays) {
        out.objects("successions", replays.causes().entrySet(), cause -> {
            write(cause.getKey().replayed());
            out.object("after", () -> write(cause.getKey().after())).put("replays", cause.getValue());
        });
        out.objects("incidents", replays.latest(), incident -> {
            out.put("at", incident.at().toString());
            write(incident.cell().key());
            out.put("device", incident.cell().device())
                    .put("depth", incident.cell().depth());
            out.put("failed", incident.failed()).put("seconds", incident.time()).put("rearms", incident.rearms());
            incident.after().ifPresent(after -> out.object("after", () -> write(after)));
        });
    }

    private void write(Settings settings) {
        out.put("started", settings.started().toString()).put("batchDepth", settings.batchDepth());
        out.put("batchFamilies", settings.batchFamilies().elements());
        out.put("recordedFamilies", settings.recordedFamilies().elements());
        out.put("nameBytes", settings.nameBytes()).put("familiesSeen", new TreeSet<>(settings.familiesSeen()));
    }
}
