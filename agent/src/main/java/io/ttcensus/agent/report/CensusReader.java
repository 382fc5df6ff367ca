package io.ttcensus.agent.report;

import io.ttcensus.agent.io.JsonIn;
import io.ttcensus.census.model.Cell;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.Losses;
import io.ttcensus.census.model.Replays;
import io.ttcensus.census.model.Settings;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.NameList;
import io.ttcensus.census.model.time.Histogram;
import io.ttcensus.census.model.time.Scale;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Reads what {@link CensusWriter} wrote. Families' totals and fits are worked out afresh from the rows. */
public final class CensusReader {
    private final Consumer<String> warnings;

    public CensusReader(Consumer<String> warnings) {
        this.warnings = warnings;
    }

    public Census census(JsonIn holder) {
        JsonIn workloads = holder.at("workloads");
        if (!workloads.isPresent()) {
            throw workloads.wrong("an array");
        }
        try {
            Census census =
                    new Census(workloads.items().stream().map(this::workload).toList());
            census.workloads().forEach(Workload::total);
            return census;
        } catch (ArithmeticException e) {
            throw workloads.wrong("of a believable size");
        }
    }

    private Workload workload(JsonIn json) {
        Map<Cell, Tally> cells = new LinkedHashMap<>();
        Map<String, Histogram> durations = new HashMap<>();
        for (JsonIn family : json.at("families").items()) {
            String name = family.at("family").text();
            durations.merge(name, histogram(family, Scale.DESCRIPTORS), Histogram::plus);
            Tally rows = Tally.ZERO;
            for (JsonIn row : family.at("rows").items()) {
                cellsOf(row, key(name, row)).forEach((cell, tally) -> cells.merge(cell, tally, Tally::plus));
                rows = rows.plus(tally(row));
            }
            if (family.at("ops").isPresent() && !agree(tally(family), rows)) {
                warnings.accept("a family's total is not the sum of its rows; the rows were used");
            }
        }
        JsonIn timed = json.at("timedSteps");
        Steps steps = new Steps(
                json.at("steps").countOrZero(),
                json.at("tokens").countOrZero(),
                timed.at("tokens").countOrZero(),
                timed.at("seconds").timeOrZero(),
                timed.at("outsideSeconds").timeOrZero(),
                timed.at("examinedSeconds").timeOrZero(),
                histogram(timed, Scale.STEPS));
        Settings settings =
                json.optional("settings").map(CensusReader::settings).orElse(Settings.NONE);
        return new Workload(
                json.at("name").text(),
                json.at("clock").oneOf(Clock.class),
                cells,
                durations,
                steps,
                losses(json),
                replays(json),
                settings);
    }

    /** Where a row and its chips disagree, the file was edited. The row then stands, as if from one chip. */
    private Map<Cell, Tally> cellsOf(JsonIn row, Key key) {
        Map<Cell, Tally> cells = new LinkedHashMap<>();
        Tally unbatched = tally(row);
        for (JsonIn batch : row.at("batches").items()) {
            long depth = batch.at("depth").count();
            if (depth < 2) {
                throw batch.at("depth").wrong("2 or more");
            }
            addChips(cells, batch, key, depth, tally(batch));
            unbatched = unbatched.minus(tally(batch).withoutClean());
        }
        if (unbatched.recoveredOps() < 0 || unbatched.rearms() < 0 || unbatched.failedOps() < 0) {
            throw row.at("batches").wrong("within its row's replays and failures");
        }
        addChips(cells, row, key, 1, unbatched);
        return cells;
    }

    private void addChips(Map<Cell, Tally> cells, JsonIn holder, Key key, long depth, Tally whole) {
        List<JsonIn> chips = holder.at("devices").items();
        if (agree(whole, chips.stream().map(CensusReader::tally).reduce(Tally.ZERO, Tally::plus))) {
            chips.forEach(
                    chip -> cells.merge(new Cell(key, chip.at("device").count(), depth), tally(chip), Tally::plus));
            return;
        }
        if (!chips.isEmpty()) {
            warnings.accept("a row is not the sum of its chips; the row was used, and counted under its first chip");
        }
        cells.merge(
                new Cell(
                        key, chips.isEmpty() ? 0 : chips.getFirst().at("device").count(), depth),
                whole,
                Tally::plus);
    }

    /** Another program may have passed the times through doubles. */
    private static boolean agree(Tally one, Tally other) {
        Tally difference = one.minus(other);
        double slack = 1e-12 * one.wholeTime().seconds() + 1e-12;
        return difference.isEmpty()
                && difference.rearms() == 0
                && Math.abs(difference.time().seconds()) <= slack
                && Math.abs(difference.recoveredTime().seconds()) <= slack;
    }

    private static Tally tally(JsonIn json) {
        return new Tally(
                json.at("ops").count(),
                json.at("seconds").time(),
                json.at("squaredSeconds").realOrZero(),
                json.at("recoveredOps").countOrZero(),
                json.at("recoveredSeconds").timeOrZero(),
                json.at("rearms").countOrZero(),
                json.at("failedOps").countOrZero());
    }

    private static Key key(JsonIn json) {
        return key(json.at("family").text(), json);
    }

    private static Key key(String family, JsonIn json) {
        long tiles = json.at("tiles").count();
        if (tiles < 1 || tiles > Key.MAX_TILES) {
            throw json.at("tiles").wrong("from 1 to " + Key.MAX_TILES);
        }
        return new Key(family, json.at("function").text(), tiles);
    }

    private static Histogram histogram(JsonIn holder, Scale scale) {
        long[] counts = new long[scale.buckets()];
        for (JsonIn bucket : holder.at("buckets").items()) {
            int index = scale.bucketOf(bucket.optional("upToSeconds")
                    .map(bound -> bound.time().ceilNanos())
                    .orElse(Long.MAX_VALUE));
            counts[index] = Math.addExact(counts[index], bucket.at("count").count());
        }
        return Histogram.of(counts);
    }

    private static Losses losses(JsonIn json) {
        Map<Loss, Long> counts = new EnumMap<>(Loss.class);
        Loss.Kind.INVALID
                .reasons()
                .forEach(loss ->
                        counts.put(loss, json.at("invalid").at(loss.label()).countOrZero()));
        Loss.Kind.DROPPED
                .reasons()
                .forEach(loss ->
                        counts.put(loss, json.at("dropped").at(loss.label()).countOrZero()));
        counts.put(Loss.FILTERED, json.at("filtered").countOrZero());
        return new Losses(counts, json.at("droppedSeconds").timeOrZero());
    }

    private static Replays replays(JsonIn json) {
        Map<Replays.Succession, Long> causes = new LinkedHashMap<>();
        for (JsonIn cause : json.at("successions").items()) {
            causes.merge(
                    new Replays.Succession(key(cause), key(cause.at("after"))),
                    cause.at("replays").count(),
                    Math::addExact);
        }
        return new Replays(
                causes,
                json.at("incidents").items().stream()
                        .map(CensusReader::incident)
                        .toList());
    }

    private static Replays.Incident incident(JsonIn json) {
        return new Replays.Incident(
                json.at("at").instant(),
                new Cell(key(json), json.at("device").count(), json.at("depth").count()),
                json.at("failed").isTrue(),
                json.at("seconds").time(),
                json.at("rearms").count(),
                json.optional("after").map(CensusReader::key));
    }

    private static Settings settings(JsonIn json) {
        return new Settings(
                json.at("started").instant(),
                Math.toIntExact(json.at("batchDepth").count()),
                new NameList(json.at("batchFamilies").texts()),
                new NameList(json.at("recordedFamilies").texts()),
                Math.toIntExact(json.at("nameBytes").count()),
                Set.copyOf(json.at("familiesSeen").texts()));
    }
}
