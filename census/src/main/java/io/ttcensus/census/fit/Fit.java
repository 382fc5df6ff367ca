package io.ttcensus.census.fit;

import java.util.Optional;

/** The least-squares line through a family's clean rows, or the reason that there is none. */
public sealed interface Fit {
    Verdict verdict();

    /** The number of distinct clean widths. */
    int widths();

    default Optional<Line> line() {
        return this instanceof Line line ? Optional.of(line) : Optional.empty();
    }

    default Optional<Line> goodLine() {
        return line().filter(line -> line.verdict() == Verdict.GOOD);
    }

    record NoLine(Verdict verdict, int widths) implements Fit {}

    /**
     * A row's error is |line − row mean| / row mean, and {@code worstError} is the largest. It is infinite where a row
     * took no time at all and the line misses it. {@code meanError} is Σ ops × |line − row mean| / Σ seconds. Only a noisy line
     * has a {@code disturbance}.
     */
    record Line(
            Verdict verdict,
            int widths,
            double fixedSeconds,
            double perTileSeconds,
            double worstError,
            double meanError,
            Optional<StandardErrors> standardErrors,
            Optional<FitDiagnosis> disturbance)
            implements Fit {
        Line disturbed(FitDiagnosis how) {
            return new Line(
                    Verdict.NOISY,
                    widths,
                    fixedSeconds,
                    perTileSeconds,
                    worstError,
                    meanError,
                    standardErrors,
                    Optional.of(how));
        }

        public double secondsAt(long tiles) {
            return fixedSeconds + perTileSeconds * (double) tiles;
        }
    }

    /**
     * Computed from the residuals of the rows' means, which needs three widths. The scatter of single descriptors is not
     * used: a million of them would make the errors of a wrong line look tiny.
     */
    record StandardErrors(double fixedSeconds, double perTileSeconds) {}
}
