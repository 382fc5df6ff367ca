package io.ttcensus.census.model;

import io.ttcensus.census.model.time.Elapsed;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Detects a row's growth over a sequence. It uses ranks and medians, so that an outlier cannot cause or hide it. */
public final class Trend {
    private static final int MIN_POINTS = 5;
    private static final int MIN_FOR_RANKS = 11;

    /** Kendall's score, in standard deviations. Noise exceeds it once in 30,000 rows. */
    private static final double MIN_SCORE = 4;

    private static final double MIN_RISE_OVER_NOISE = 10;
    private static final double MIN_RISE = 0.1;
    private static final double MIN_SHARE_OF_STEP = 0.002;

    private final double[] places;
    private final double end;
    private final double stepNanos;

    /**
     * @param places how far the sequence had come at each sample, in rising order
     * @param end how far it has come now
     */
    public Trend(double[] places, double end, double stepNanos) {
        this.places = places.clone();
        this.end = end;
        this.stepNanos = stepNanos;
    }

    /** {@code nanos} has the row's time at each place. A row that was missing from a quarter of them has no trend. */
    public Optional<Growth> of(Key key, double[] nanos) {
        int count = 0;
        for (double each : nanos) {
            count += each > 0 ? 1 : 0;
        }
        if (count < MIN_POINTS || 4 * count < 3 * nanos.length) {
            return Optional.empty();
        }
        return count == nanos.length
                ? growth(key, places, nanos)
                : growth(key, wherePresent(places, nanos), wherePresent(nanos, nanos));
    }

    private static double[] wherePresent(double[] values, double[] nanos) {
        return IntStream.range(0, nanos.length)
                .filter(i -> nanos[i] > 0)
                .mapToDouble(i -> values[i])
                .toArray();
    }

    private Optional<Growth> growth(Key key, double[] x, double[] y) {
        int count = x.length;
        int few = Math.max(3, count / 6) | 1;
        if (median(y, count - few, count) <= (1 + MIN_RISE / 4) * median(y, 0, few)) {
            return Optional.empty();
        }
        DoubleStream.Builder slopes = DoubleStream.builder();
        double score = 0;
        for (int i = 0; i < count; i++) {
            for (int j = i + 1; j < count; j++) {
                if (x[j] > x[i]) {
                    slopes.add((y[j] - y[i]) / (x[j] - x[i]));
                    score += Math.signum(y[j] - y[i]);
                }
            }
        }
        double[] all = slopes.build().toArray();
        double slope = all.length == 0 ? 0 : median(all, 0, all.length);
        double[] level = IntStream.range(0, count)
                .mapToDouble(i -> y[i] - slope * (x[i] - x[0]))
                .toArray();
        double earliest = Math.max(median(level, 0, few), Arrays.stream(y).min().orElseThrow() / 2);
        double latest = median(level, count - few, count) + slope * (end - x[0]);
        DoubleSummaryStatistics noise = Arrays.stream(level).summaryStatistics();
        boolean isSure = count >= MIN_FOR_RANKS
                ? score >= MIN_SCORE * Math.sqrt(count * (count - 1.0) * (2.0 * count + 5) / 18)
                : 2 * score == count * (count - 1.0)
                        && latest - earliest > MIN_RISE_OVER_NOISE * (noise.getMax() - noise.getMin());
        return isSure && latest - earliest >= Math.max(MIN_RISE * earliest, MIN_SHARE_OF_STEP * stepNanos)
                ? Optional.of(
                        new Growth(key, Elapsed.ofNanos(Math.round(earliest)), Elapsed.ofNanos(Math.round(latest))))
                : Optional.empty();
    }

    private static double median(double[] values, int from, int to) {
        double[] sorted = Arrays.copyOfRange(values, from, to);
        Arrays.sort(sorted);
        return sorted[sorted.length / 2];
    }
}
