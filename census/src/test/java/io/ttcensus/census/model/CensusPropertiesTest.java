package io.ttcensus.census.model;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ttcensus.census.fit.Family;
import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.model.time.Elapsed;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import org.hipparchus.stat.regression.SimpleRegression;

@PropertyDefaults(tries = 200)
class CensusPropertiesTest {
    record Sample(DeviceKey deviceKey, long nanos, int rearms) {}

    @Provide
    Arbitrary<List<Sample>> samples() {
        return Combinators.combine(
                        Arbitraries.of("eltwise", "gdn"),
                        Arbitraries.of("add", "conv"),
                        Arbitraries.of(1L, 4L, 128L, 384L, 5000L),
                        Arbitraries.longs().between(0, 3),
                        Arbitraries.longs().between(1, 200_000_000),
                        Arbitraries.of(0, 0, 0, 1, 3))
                .as((family, function, tiles, device, nanos, rearms) ->
                        new Sample(DeviceKey.unbatched(new Key(family, function, tiles), device), nanos, rearms))
                .list()
                .ofMinSize(1)
                .ofMaxSize(80);
    }

    @Property(seed = "1")
    void rowsSumToTheirFamilyAndToTheSamples(@ForAll("samples") List<Sample> samples) {
        for (Family family : Family.allOf(record(samples))) {
            List<Sample> clean = clean(samples, family.name());
            assertThat(family.rows().stream()
                            .mapToLong(row -> row.total().ops())
                            .sum())
                    .isEqualTo(family.total().ops())
                    .isEqualTo(clean.size());
            assertThat(family.rows().stream().map(row -> row.total().time()).reduce(Elapsed.ZERO, Elapsed::plus))
                    .isEqualTo(family.total().time())
                    .isEqualTo(Elapsed.ofNanos(
                            clean.stream().mapToLong(Sample::nanos).sum()));
        }
    }

    @Property(seed = "2")
    void orderAndSplittingDoNotMatter(@ForAll("samples") List<Sample> samples, @ForAll long seed) {
        Random random = new Random(seed);
        List<Sample> shuffled = new ArrayList<>(samples);
        Collections.shuffle(shuffled, random);
        int cut = random.nextInt(samples.size());
        Workload whole = record(samples);
        Workload joined = record(shuffled.subList(0, cut)).plus(record(shuffled.subList(cut, samples.size())));

        assertThat(joined.covers(whole) && whole.covers(joined)).isTrue();
        assertThat(fits(joined)).isEqualTo(fits(whole));
    }

    @Property(seed = "3")
    void replayedDescriptorsNeverMoveTheFit(@ForAll("samples") List<Sample> samples) {
        Workload cleanOnly =
                record(samples.stream().filter(sample -> sample.rearms() == 0).toList());

        assertThat(fits(record(samples))).containsAllEntriesOf(fits(cleanOnly));
    }

    @Property(seed = "4")
    void theFitAgreesWithAnIndependentRegressionOverSingleSamples(@ForAll("samples") List<Sample> samples) {
        Assume.that(fits(record(samples)).get("gdn") instanceof Fit.Line);
        Fit.Line line = (Fit.Line) fits(record(samples)).get("gdn");
        SimpleRegression peer = new SimpleRegression();
        clean(samples, "gdn")
                .forEach(sample -> peer.addData(sample.deviceKey().key().tiles(), sample.nanos() / 1e9));

        assertThat(line.fixedSeconds()).isCloseTo(peer.getIntercept(), within(1e-12));
        assertThat(line.perTileSeconds()).isCloseTo(peer.getSlope(), within(1e-13));
    }

    @Property(seed = "5")
    void whatWasAddedSinceIsTheLaterSamples(
            @ForAll("samples") List<Sample> first, @ForAll("samples") List<Sample> later) {
        Workload earlier = record(first);
        Workload now = record(Stream.concat(first.stream(), later.stream()).toList());

        assertThat(now.covers(earlier)).isTrue();
        assertThat(earlier.covers(now)).isFalse();
        assertThat(fits(now.since(earlier))).isEqualTo(fits(record(later)));
    }

    private static List<Sample> clean(List<Sample> samples, String family) {
        return samples.stream()
                .filter(sample -> sample.rearms() == 0
                        && sample.deviceKey().key().family().equals(family))
                .toList();
    }

    private static Map<String, Fit> fits(Workload workload) {
        return Family.allOf(workload).stream().collect(toMap(Family::name, Family::fit));
    }

    private static Workload record(List<Sample> samples) {
        Recorder recorder = new Recorder(Limits.DEFAULT);
        Replayed replays = new Replayed();
        for (Sample sample : samples) {
            if (sample.rearms() == 0) {
                recorder.record(sample.deviceKey(), sample.nanos() / 1e9);
            } else {
                replays.add(sample.deviceKey(), sample.nanos() / 1e9, sample.rearms());
            }
        }
        return replays.with(recorder, Steps.NONE);
    }
}
