package io.ttcensus.probe;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Variant;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.SegmentFolders;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VariantsTest extends EachBuild {
    private static final DeviceKey CELL = DeviceKey.unbatched(new Key("f", "g", 1), 0);

    @Test
    void aRowHoldsItsVariantsAndItsUndescribedOps() {
        run("""
                key 0 f g 1
                record 1e-6 1
                described b
                record 2e-6 2
                described a
                record 3e-6 4
                key 1 f g 1
                described b
                begin 0
                end 0
                """);

        assertThat(rows()).containsExactly("f/g/1 8");
        assertThat(variants()).containsExactly("f/g/1 0 b: 2", "f/g/1 0 a: 4", "f/g/1 1 b: 1");
        assertThat(workload().variants().get(new Variant(CELL, "a")).time()).isEqualTo(Elapsed.ofNanos(12_000));
        assertThat(workload().tally(CELL).time()).isEqualTo(Elapsed.ofNanos(17_000));
        assertThat(workload().durations().get("f").total()).isEqualTo(8);
    }

    @Test
    void theSameKeyAndSpecGiveTheSameKey() {
        List<String> keys = run("""
                key 0 f g 1
                described a
                print-key
                described b
                print-key
                described a
                print-key
                key 0 f g 1
                described a
                print-key
                """);

        assertThat(List.of(keys.get(2), keys.get(3))).containsOnly(keys.get(0)).doesNotContain(keys.get(1));
    }

    @Test
    void replaysFailuresAndBatchesCountInTheRowAsWithoutASpec(@TempDir Path elsewhere) throws Exception {
        String lines = """
                key 0 f h 2
                record 1e-6 1
                key 0 f g 1
                %s
                record 1e-6 2
                recovered 5e-3 2 3
                begin 0
                fail 0
                batched 4
                record 1e-3 5
                recovered 7e-3 1 1
                """;
        run(lines.formatted("described a"));
        script.run(elsewhere, lines.formatted("print-key"));

        Workload plain = SegmentFolders.read(elsewhere).workloads().getFirst();
        assertThat(workload().tallies().keySet())
                .containsExactlyElementsOf(plain.tallies().keySet());
        // The failure is timed by the real clock.
        assertThat(workload().tallies().values())
                .usingRecursiveFieldByFieldElementComparatorIgnoringFields("failedTime")
                .containsExactlyElementsOf(plain.tallies().values());
        assertThat(workload().durations()).isEqualTo(plain.durations());
        assertThat(workload().replays().causes()).isEqualTo(plain.replays().causes());
        assertThat(workload().total().uncleanOps()).isEqualTo(5);
        assertThat(workload().variants())
                .isEqualTo(Map.of(
                        new Variant(CELL, "a"),
                        plain.tally(CELL).minus(plain.tally(CELL).withoutClean())));
    }

    @Test
    void aKeyKeepsItsSpecThroughABatchAndItsBatchThroughASpec() {
        run("""
                key 0 f g 1
                described a
                batched 4
                record 1e-3 1
                batched 1
                record 1e-6 2
                key 0 f g 1
                batched 4
                described b
                record 1e-3 4
                batched 1
                record 1e-6 8
                """);

        assertThat(variants()).containsExactly("f/g/1 0 a: 2", "f/g/1 0 b: 8");
        assertThat(workload().tally(new DeviceKey(CELL.key(), 0, 4)).ops()).isEqualTo(5);
    }

    @Test
    void aDescribedKeyIsSubmittedAtItsFamilysBatchDepth() {
        String lines = "key 0 f g 1\ndescribed a\nsubmit d 0\nkey 0 h g 1\ndescribed a\nsubmit d 0\n";

        assertThat(run(lines, "PN_TT_ONCARD_BATCH=4", "PN_TT_ONCARD_BATCH_FAMILY=f"))
                .containsExactly("submit 4", "0", "submit 1", "0");
        assertThat(variants()).containsExactly("h/g/1 0 a: 1");
    }

    @Test
    void threadsAndChipsShareOneCopyOfASpecAndLoseNothing() throws Exception {
        run("""
                key 0 f g 1
                described unmistakable
                threads 8 20000 1e-6
                threads 8 20000 0
                begin 0
                end-elsewhere 0
                key 1 f h 1
                described unmistakable
                record 1e-6 1
                """);

        assertThat(variants()).containsExactly("f/g/1 0 unmistakable: 320001", "f/h/1 1 unmistakable: 1");
        assertThat(rows()).containsExactly("f/g/1 320001", "f/h/1 1");
        Path file = segments.resolve(
                new SegmentDirectory(segments).list().iterator().next());
        // AssertJ's containsOnlyOnce takes seconds on a text of this size.
        String bytes = Files.readString(file, StandardCharsets.ISO_8859_1);
        assertThat(bytes.indexOf("unmistakable")).isNotNegative().isEqualTo(bytes.lastIndexOf("unmistakable"));
    }

    @Test
    void aDescribedKeyWorksInAForkedChildAndUnderAnotherWorkload() {
        run("""
                key 0 f g 1
                described a
                record 1 1
                begin 0
                fork 3
                end 0
                record 1 10
                variants 7 1 1
                workload other NULL
                end 0
                record 1 100
                """);

        assertThat(variants()).containsExactlyInAnyOrder("f/g/1 0 a: 12", "f/g/1 0 7: 1");
        assertThat(variants(census().workload("other").orElseThrow())).containsExactly("f/g/1 0 a: 100");
    }

    @Test
    void aSpecThatCannotBeKeptGivesThePlainKeyAndIsNamedOnce() {
        String longest = "x".repeat(Variant.MAX_SPEC_BYTES);
        StringBuilder lines = new StringBuilder("key 0 f g 1\nprint-key\n");
        for (String spec : List.of("NULL", "%00", longest + "x", longest + "yy")) {
            lines.append("described a\ndescribed %s\nprint-key\nrecord 1e-6 1\n".formatted(spec));
        }
        Command.Result result = script.run(segments, lines + "described " + longest + "\nrecord 1e-6 1\n");

        assertThat(result.out().lines().filter(line -> !line.equals("0")).distinct())
                .hasSize(1);
        assertThat(result.err()).hasLineCount(2).contains("null or empty", "longer than 4095 bytes");
        assertThat(rows()).containsExactly("f/g/1 5");
        assertThat(variants()).containsExactly("f/g/1 0 " + longest + ": 1");
    }

    @Test
    void pastTheLastSpecOpsCountInTheirRowAndKnownSpecsGoOn() {
        Command.Result result =
                script.run(segments, "key 0 f g 1\nvariants 0 8200 4095\nkey 1 f g 1\nvariants 0 1 4095\n");

        assertThat(result.err()).hasLineCount(1).contains("more than 8192 specs");
        assertThat(rows()).containsExactly("f/g/1 8201");
        assertThat(workload().variants()).hasSize(Variant.MAX_SPECS + 1);
    }

    @Test
    void variantsDoNotUseUpTheKeyLimitNorGetPastIt() {
        runPastKeyLimit("key 0 f g 1\nvariants 0 50 1\nkey 0 f g 2\nvariants 0 1 1\nkey 0 f g 3\nvariants 0 4 1\n", 2);

        assertThat(rows()).containsExactly("f/g/1 50", "f/g/2 1");
        assertThat(Tally.sum(workload().variants().values().stream()).ops()).isEqualTo(51);
        assertThat(workload().losses().counts()).isEqualTo(Map.of(Loss.TABLE_FULL, 4L));
    }

    @Test
    void aFilteredOrInvalidKeyStaysSoAndUsesUpNoSpec() {
        run(
                "key 0 hidden g 1\nvariants 0 9000 1\nkey 0 f g 0\nvariants 0 9000 1\nkey 0 f g 1\nvariants 9000 1 1\n",
                "TTCENSUS_FAMILY=f");

        assertThat(variants()).containsExactly("f/g/1 0 9000: 1");
        assertThat(workload().losses().counts()).isEqualTo(Map.of(Loss.FILTERED, 9000L, Loss.ZERO_TILES, 9000L));
    }

    @Test
    void aDisabledProbeOrAMadeUpKeyTakesAnySpecSilently() {
        assertThat(run("key 0 f g 1\ndescribed NULL\ndescribed a\nrecord 1 1\n", "TTCENSUS_DISABLE=1"))
                .containsExactly("-1");
        assertThat(run("raw-key 77777\ndescribed a\nprint-key\nrecord 1 1\n")).containsExactly("77777", "-1");
        assertThat(segments).isEmptyDirectory();
    }

    @Test
    void bytesThatAreNotUtf8AreReplacedAndSpecsThatAreThenEqualMerge() {
        run("key 0 f g 1\ndescribed a%FF\nrecord 1 1\ndescribed a%FE\nrecord 1 2\n");

        assertThat(variants()).containsExactly("f/g/1 0 a\uFFFD: 3");
    }

    private List<String> variants() {
        return variants(workload());
    }

    private static List<String> variants(Workload workload) {
        return workload.variants().entrySet().stream()
                .map(each -> "%s %d %s: %d"
                        .formatted(
                                each.getKey().deviceKey().key(),
                                each.getKey().deviceKey().device(),
                                each.getKey().spec(),
                                each.getValue().ops()))
                .toList();
    }
}
