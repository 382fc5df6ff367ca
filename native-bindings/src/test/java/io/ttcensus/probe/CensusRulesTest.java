package io.ttcensus.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Limits;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.Losses;
import io.ttcensus.census.model.Recorder;
import io.ttcensus.census.model.Replays;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.NameList;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.model.time.Scale;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CensusRulesTest extends EachBuild {
    @Test
    void replaysStayApartFromCleanTimeAndNameWhatCameBefore() {
        run("""
                key 0 gdn conv 256
                record 738.2e-6 4
                key 0 gdn delta 128
                record 1e-4 1
                key 1 eltwise add 4
                record 1e-4 1
                key 0 gdn conv 256
                recovered 4502e-6 1 4
                """);

        Key conv = new Key("gdn", "conv", 256);
        Tally total = workload().rows().getFirst().total();
        assertThat(total.meanSeconds()).isEqualTo(738.2e-6);
        assertThat(total.squaredSeconds()).isCloseTo(4 * 738.2e-6 * 738.2e-6, withinPercentage(1e-9));
        assertThat(total.withoutClean()).isEqualTo(Tally.unclean(4, Elapsed.ofNanos(18_008_000), 4, 0, Elapsed.ZERO));
        assertThat(workload().replays().causes())
                .containsOnly(
                        entry(new Replays.Predecessor(conv, new Key("gdn", "delta", 128)), 1L),
                        entry(new Replays.Predecessor(conv, conv), 3L));
    }

    @Test
    void invalidSamplesAreCountedByReasonAndTakeNoKey() {
        List<String> results = run("""
                key 0 f g 0
                record 1e-4 1
                begin 0
                end 0
                key 0 f g 1
                record nan 1
                record inf 1
                record -inf 1
                record -100e-6 1
                record -1e-320 1
                record 1e300 1
                recovered 1e-4 0 1
                key 0 f g 2
                record -0.0 1
                """, "TTCENSUS_MAX_KEYS=1");

        assertThat(results).containsExactly("-1", "-1", "-1", "-1", "-1", "-1", "-1", "-1", "0");
        assertThat(workload().losses().counts())
                .isEqualTo(Map.of(
                        Loss.ZERO_TILES,
                        2L,
                        Loss.NOT_FINITE,
                        3L,
                        Loss.NEGATIVE,
                        2L,
                        Loss.TOO_LONG,
                        1L,
                        Loss.NO_REARM,
                        1L));
        assertThat(rows()).containsExactly("f/g/2 1");
    }

    @Test
    void aFullTableDropsNewKeysButNotNewChipsThreadsOrDepths() {
        String fill = IntStream.rangeClosed(1, 64)
                .mapToObj("key 0 f g %d\nrecord 1e-4 1\n"::formatted)
                .collect(Collectors.joining());
        List<String> results = runPastKeyLimit(fill + """
                key 0 f g 65
                record 700e-6 1
                key 7 f g 1
                one-by-one 1 1e-4
                batched 4
                record 1e-4 1
                """, 64);

        assertThat(results.subList(63, 66)).containsExactly("0", "-1", "0");
        assertThat(rows()).hasSize(64);
        assertThat(workload().total().ops()).isEqualTo(65);
        assertThat(workload().losses()).isEqualTo(new Losses(Map.of(Loss.TABLE_FULL, 1L), Elapsed.ofNanos(700_000)));
    }

    @Test
    void namesAreCutOnACharacterAndMergeOnceCutOrDecoded() {
        run("""
                key 0 abcdefghijklmnopqrstuvwx1 NULL 1
                record 1 1
                key 0 abcdefghijklmnopqrstuvwx2  1
                record 1 1
                key 0 abcdefghijklmnopqrstu€ %FF 1
                record 1 1
                key 0 abcdefghijklmnopqrstu %FE 1
                record 1 1
                """, "TTCENSUS_NAME_BYTES=23");

        assertThat(rows()).containsExactly("abcdefghijklmnopqrstuvw/-/1 2", "abcdefghijklmnopqrstu/\uFFFD/1 2");
    }

    @Test
    void namesHave255BytesAndOnlyAWorkloadWithALongerOneSaysThatItWasCut() {
        String stem = "k".repeat(254);
        run("""
                key 0 f %1$sa 1
                record 1 1
                key 0 f %1$sb 1
                record 1 1
                workload cut host
                key 0 f %1$sa 1
                record 1 1
                key 0 f %1$saa 1
                record 1 1
                """.formatted(stem));

        Census census = census();
        Workload whole = census.workload("w").orElseThrow();
        Workload cut = census.workload("cut").orElseThrow();
        assertThat(whole.rows()).map(row -> row.key().function()).containsExactly(stem + "a", stem + "b");
        assertThat(whole.settings().namesCutAtBytes()).isEmpty();
        assertThat(cut.rows())
                .singleElement()
                .satisfies(row -> assertThat(row.total().ops()).isEqualTo(2));
        assertThat(cut.settings().namesCutAtBytes()).hasValue(Limits.DEFAULT.nameBytes());
    }

    @Test
    void aListOfOnlyCommasOrSpacesBatchesNothing() {
        for (String list : List.of(",", ",,", " ", " , ")) {
            assertThat(run(
                            "depth gdn\ndepth \ndepth NULL\n",
                            "PN_TT_ONCARD_BATCH=4",
                            "PN_TT_ONCARD_BATCH_FAMILY=" + list))
                    .as(list)
                    .containsExactly("1", "1", "1");
        }
    }

    @Test
    void aListOfOnlyCommasRecordsNothingAndAnInvalidDepthIsKeptAsItWasGiven() {
        run("key 0 gdn conv 1\nrecord 1 2\n", "TTCENSUS_FAMILY=,", "PN_TT_ONCARD_BATCH=4 ");

        assertThat(workload().losses().counts()).isEqualTo(Map.of(Loss.FILTERED, 2L));
        assertThat(workload().settings().recordedFamilies().takesNone()).isTrue();
        assertThat(workload().settings().invalidBatchDepth()).contains("4 ");
    }

    @Test
    void theProbeAndTheJavaRecorderAgreeOnSeededSamplesAndEveryBucketBound() {
        Random random = new Random(7);
        Recorder recorder = new Recorder(Limits.DEFAULT);
        StringBuilder lines = new StringBuilder();
        LongStream bounds = IntStream.range(0, Scale.DESCRIPTORS.buckets() - 1)
                .mapToLong(Scale.DESCRIPTORS::upperNanos)
                .flatMap(bound -> LongStream.of(bound, bound + 1, bound - 1))
                .filter(nanos -> nanos <= 1_000_000_001);
        LongStream.concat(bounds, random.longs(700, 0, 3_000_000)).forEach(nanos -> {
            Key key = new Key("f" + random.nextInt(3), "g", 1 + random.nextLong(200));
            DeviceKey deviceKey = DeviceKey.unbatched(key, random.nextInt(4));
            recorder.record(deviceKey, nanos / 1e9);
            lines.append("key %d %s g %d\nrecord %s 1\n"
                    .formatted(deviceKey.device(), key.family(), key.tiles(), nanos / 1e9));
        });
        recorder.record(DeviceKey.unbatched(new Key("long", "g", Key.MAX_TILES), 0), 1e7);
        run(lines + "key 0 long g 4294967295\nrecord 1e7 1\n");

        Workload expected = recorder.workload("w", Clock.HOST, Steps.NONE);
        assertThat(workload().tallies().keySet())
                .containsExactlyElementsOf(expected.tallies().keySet());
        assertThat(workload().durations()).isEqualTo(expected.durations());
        assertThat(workload().covers(expected) && expected.covers(workload())).isTrue();
    }

    @Test
    void theFamilyListFiltersAndItsTyposAreFound() {
        List<String> results = run("""
                key 0 eltwise add 1
                record 1 1
                key 0 gdn conv 1
                record 1 2
                begin 0
                end 0
                """, "TTCENSUS_FAMILY=,eltwise, gdn");

        assertThat(results).containsExactly("0", "-1");
        assertThat(rows()).containsExactly("eltwise/add/1 1");
        assertThat(workload().losses().counts()).isEqualTo(Map.of(Loss.FILTERED, 3L));
        assertThat(workload().settings().unmatchedRecordedFamilies())
                .map(NameList.Unmatched::name)
                .containsExactly(" gdn");
    }

    @Test
    void onlyListedFamiliesAreBatched() {
        assertThat(run(
                        "depth eltwise\ndepth render-widen\ndepth render\ndepth wise\ndepth \ndepth NULL\n",
                        "PN_TT_ONCARD_BATCH=8",
                        "PN_TT_ONCARD_BATCH_FAMILY=,eltwise,render-widen,"))
                .containsExactly("8", "8", "1", "1", "1", "1");
        assertThat(run("depth gdn\n", "PN_TT_ONCARD_BATCH=64", "PN_TT_ONCARD_BATCH_FAMILY="))
                .containsExactly("64");
        for (String malformed : List.of("", "0", "65", "-2", "4x", "2.5", "18446744073709551620")) {
            assertThat(run("depth gdn\n", "PN_TT_ONCARD_BATCH=" + malformed))
                    .as(malformed)
                    .containsExactly("1");
        }
    }

    @Test
    void aBatchsDepthIsDeclaredAndNeverInferred() {
        run("""
                key 0 f g 1
                record 1 1
                batched 2
                record 2 1
                batched 4
                record 3 1
                batched 1
                record 1 1
                """, "PN_TT_ONCARD_BATCH=8");

        Row row = workload().rows().getFirst();
        assertThat(row.total().ops()).isEqualTo(2);
        assertThat(row.batches().keySet()).containsExactly(2L, 4L);
        assertThat(row.atDepth(4).meanSeconds()).isEqualTo(3);
        assertThat(workload().durations().get("f").total()).isEqualTo(2);
    }

    @Test
    void samplesCountUnderTheWorkloadInWhichTheyBegan() {
        List<String> results = run("""
                key 0 f g 1
                begin 0
                workload decode kernel
                end 0
                workload other sundial
                workload  host
                record 1 2
                lost unjoined 5
                lost no-such-reason 2
                lost stale_clock 1
                """);

        Workload decode = census().workload("decode").orElseThrow();
        assertThat(results).containsExactly("0", "-1", "-1", "0");
        assertThat(rows()).containsExactly("f/g/1 1");
        assertThat(decode.clock()).isEqualTo(Clock.KERNEL);
        assertThat(decode.total().ops()).isEqualTo(2);
        assertThat(decode.losses().counts())
                .isEqualTo(Map.of(Loss.UNJOINED, 5L, Loss.SOURCE_LOST, 2L, Loss.STALE_CLOCK, 1L));
    }
}
