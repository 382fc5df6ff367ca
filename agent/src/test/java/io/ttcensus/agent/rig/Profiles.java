package io.ttcensus.agent.rig;

import io.ttcensus.agent.cli.Main;
import io.ttcensus.census.model.Census;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.SegmentFolders;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Small synthetic profiles in the profiler's format. */
public final class Profiles {
    public static final String HEADER =
            "OP CODE,OP TYPE,DEVICE ID,ATTRIBUTES,OP TO OP LATENCY [ns],DEVICE KERNEL DURATION [ns],"
                    + "INPUT_0_W_PAD[LOGICAL],INPUT_0_Z_PAD[LOGICAL],INPUT_0_Y_PAD[LOGICAL],INPUT_0_X_PAD[LOGICAL],"
                    + "OUTPUT_0_W_PAD[LOGICAL],OUTPUT_0_Z_PAD[LOGICAL],OUTPUT_0_Y_PAD[LOGICAL],OUTPUT_0_X_PAD[LOGICAL],"
                    + "METAL TRACE ID,METAL TRACE REPLAY SESSION ID,PM IDEAL [ns]\n";

    private Profiles() {}

    /** An untraced op on chip 0 whose input and output are one row of tiles. */
    public static String op(String code, int tiles, Object nanos) {
        return traced(code, 0, tiles, nanos, 0, ",");
    }

    /** {@code run} is the trace's id and the run's, with a comma between. */
    public static String traced(String code, int device, int tiles, Object nanos, long gapNanos, String run) {
        String shape = "1[1],1[1],32[19]," + 32 * tiles + "[" + 32 * tiles + "]";
        return "%s,tt_dnn_device,%d,{},%d,%s,%s,%s,%s,1\n".formatted(code, device, gapNanos, nanos, shape, shape, run);
    }

    public static String signpost(String name) {
        return name + ",signpost" + ",".repeat(15) + "\n";
    }

    public static Path write(Path folder, String lines) {
        try {
            return Files.writeString(Files.createTempFile(folder, "ops", ".csv"), HEADER + lines);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * One chip and 23 families of three widths each, so that views must shorten their lists. {@code GridSample} is the
     * costliest, and one name is as long as the longest real ones.
     */
    public static Path manyFamilies(Path folder) {
        StringBuilder lines = new StringBuilder();
        for (int tiles : List.of(2464, 4032, 3696)) {
            lines.append(op("GridSampleOperation", tiles, 50_000 + 4001 * tiles));
            lines.append(op("HaloDeviceOperation", tiles / 8, 9000 + 131 * tiles));
            lines.append(op("InterleavedToShardedPartialDeviceOperation", tiles / 4, 2000 + 173 * tiles));
            for (int family = 10; family < 30; family++) {
                lines.append(op("Family" + family, tiles / family, 3001 + 7 * family * tiles));
            }
        }
        return write(folder, lines.toString());
    }

    /**
     * Eight equally fast chips, of which the last four spend longer in a collective. Chip 4 is the slowest, with
     * 11.65 ms, and all eight sum to 79.47 ms.
     */
    public static Path unevenMesh(Path folder) {
        List<Integer> collectiveMicros = List.of(3450, 3450, 3450, 3450, 6868, 6850, 6850, 6850);
        StringBuilder lines = new StringBuilder();
        for (int chip = 0; chip < collectiveMicros.size(); chip++) {
            lines.append(traced("Matmul", chip, 512, 3_000_000, 0, ","));
            lines.append(traced("LayerNorm", chip, 64, 1_782_000, 0, ","));
            lines.append(traced("RingJointSDPA", chip, 57_600, 1000 * collectiveMicros.get(chip), 0, ","));
        }
        return write(folder, lines.toString());
    }

    /** An op of 1 ms on the card, and one of 9 ms on the host. */
    public static Path mostlyOnTheHost(Path folder) throws IOException {
        return Files.writeString(
                folder.resolve("host.csv"),
                HEADER.replace("PM IDEAL [ns]", "HOST DURATION [ns]") + op("Matmul", 1, 1_000_000)
                        + "torch.argmax,python_fallback" + ",".repeat(15) + "9000000\n");
    }

    /** Each row of a report's first workload as "family/function/tiles ops nanoseconds". */
    public static List<String> rows(JsonNode report) {
        return report.at("/workloads/0/families")
                .valueStream()
                .flatMap(family -> family.path("rows")
                        .valueStream()
                        .map(row -> "%s/%s/%s %s %d"
                                .formatted(
                                        family.path("family").asString(),
                                        row.path("function").asString(),
                                        row.path("tiles"),
                                        row.path("ops"),
                                        Math.round(row.path("seconds").asDouble() * 1e9))))
                .toList();
    }

    /** One of the small profiles that show how a profile goes wrong, by its name without the extension. */
    public static Path ofCase(String name) {
        return TestData.project("agent/src/test/resources/cases/" + name + ".csv");
    }

    /** What the probe holds after the profile has been played at full speed. */
    public static Census played(Path segments, Object... arguments) throws Exception {
        Command.java(Main.class, "play", List.of(arguments), "--speed", "max")
                .env("TTCENSUS_DIR", segments)
                .run()
                .succeeded();
        return SegmentFolders.read(segments);
    }

    /** Untraced ops on a Wormhole with every column needed to find causes, among three signposts and a host op. The last op has no time. */
    public static Path described() {
        return TestData.project("agent/src/test/resources/profiles/described.csv");
    }
}
