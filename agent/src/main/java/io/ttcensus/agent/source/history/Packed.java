package io.ttcensus.agent.source.history;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.ttcensus.agent.io.BadJsonException;
import io.ttcensus.agent.io.FastGzip;
import io.ttcensus.agent.io.Json;
import io.ttcensus.agent.report.WorkloadJson;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Variant;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/**
 * Counts as they are stored: the workloads' JSON, gzipped.
 *
 * @param heapBytes what they take once they are unpacked
 */
@SuppressWarnings("ArrayRecordComponent")
public record Packed(byte[] gzipped, long heapBytes) {
    /**
     * Warm-up is counted at a key's eighth sample, so a stretch can have more of it than it has samples. A workload's JSON
     * cannot say that, and such a workload's warm-up is listed apart. Stretches then still add up to the whole.
     */
    record Document(@JsonProperty(required = true) List<WorkloadJson> workloads, List<WarmUp> warmUps) {}

    /** Without {@code spec}, it is that of a row. */
    record WarmUp(
            String workload,
            String family,
            String function,
            Optional<Long> tiles,
            long device,
            long depth,
            Optional<String> spec,
            long ops,
            Elapsed seconds) {
        static WarmUp of(Workload workload, DeviceKey row, Optional<String> spec, Tally tally) {
            Key key = row.key();
            return new WarmUp(
                    workload.name(),
                    key.family(),
                    key.function(),
                    Optional.of(key.tiles()).filter(_ -> key.hasTiles()),
                    row.device(),
                    row.depth(),
                    spec,
                    tally.warmUpOps(),
                    tally.warmUpTime());
        }

        void addTo(Map<DeviceKey, Tally> tallies, Map<Variant, Tally> variants) {
            DeviceKey row = new DeviceKey(new Key(family, function, tiles.orElse(Key.UNKNOWN_TILES)), device, depth);
            Tally tally = Tally.ZERO.withClean(0, Elapsed.ZERO, 0, ops, seconds, Elapsed.ZERO);
            spec.ifPresentOrElse(
                    text -> variants.merge(new Variant(row, text), tally, Tally::plus),
                    () -> tallies.merge(row, tally, Tally::plus));
        }
    }

    public static Packed of(Workload workload) {
        return of(Census.of(workload));
    }

    public static Packed of(Census census) {
        List<WarmUp> warmUps = new ArrayList<>();
        Census valid = census.map(workload -> hasTooMuchWarmUp(workload) ? moveWarmUp(workload, warmUps) : workload);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (Writer out = new OutputStreamWriter(new FastGzip(bytes), StandardCharsets.UTF_8)) {
            Json.write(new Document(WorkloadJson.of(valid), warmUps), false, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Packed(bytes.toByteArray(), HeapSize.of(census));
    }

    private static boolean hasTooMuchWarmUp(Workload workload) {
        return Stream.concat(workload.tallies().values().stream(), workload.variants().values().stream())
                .anyMatch(tally ->
                        tally.warmUpOps() > tally.ops() || tally.warmUpTime().compareTo(tally.time()) > 0);
    }

    private static Workload moveWarmUp(Workload workload, List<WarmUp> warmUps) {
        workload.tallies().forEach((row, tally) -> warmUps.add(WarmUp.of(workload, row, Optional.empty(), tally)));
        workload.variants()
                .forEach((variant, tally) ->
                        warmUps.add(WarmUp.of(workload, variant.deviceKey(), Optional.of(variant.spec()), tally)));
        warmUps.removeIf(each -> each.ops == 0);
        return workload.withTallies(tally ->
                tally.withClean(tally.ops(), tally.time(), tally.squaredSeconds(), 0, Elapsed.ZERO, tally.stallTime()));
    }

    /** Throws a {@link BadJsonException} if it is damaged. */
    public Census unpack() {
        try (Reader text = new InputStreamReader(open(), StandardCharsets.UTF_8)) {
            Document document = Json.read(text, Document.class);
            Census census = WorkloadJson.toCensus(document.workloads, _ -> {});
            return document.warmUps.isEmpty() ? census : census.map(workload -> withWarmUp(workload, document.warmUps));
        } catch (IOException e) {
            throw damaged();
        }
    }

    /** For the counts of one workload. */
    public Workload unpackOne() {
        return unpack().workloads().getFirst();
    }

    /** Throws a {@link BadJsonException} now if unpacking would find damage later. */
    public void check() {
        try (InputStream in = open()) {
            in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw damaged();
        }
    }

    private InputStream open() throws IOException {
        return new GZIPInputStream(new ByteArrayInputStream(gzipped));
    }

    private static BadJsonException damaged() {
        return new BadJsonException("its compressed counts are damaged");
    }

    private static Workload withWarmUp(Workload workload, List<WarmUp> warmUps) {
        Map<DeviceKey, Tally> tallies = new LinkedHashMap<>(workload.tallies());
        Map<Variant, Tally> variants = new LinkedHashMap<>(workload.variants());
        warmUps.stream()
                .filter(each -> each.workload.equals(workload.name()))
                .forEach(each -> each.addTo(tallies, variants));
        return workload.with(tallies, variants, workload.steps());
    }
}
