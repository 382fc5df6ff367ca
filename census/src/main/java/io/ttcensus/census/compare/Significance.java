package io.ttcensus.census.compare;

/** How many standard errors a difference needs before chance no longer explains it. */
final class Significance {
    /** The chance that noise alone makes any one of a set of means fail. */
    private static final double FALSE_ALARM = 0.002;

    private Significance() {}

    /** For one of {@code count} means, by Bonferroni's correction. The quantile is Abramowitz and Stegun's 26.2.22. */
    static double errorsAmong(int count) {
        double t = Math.sqrt(-2 * Math.log(FALSE_ALARM / Math.max(1, count)));
        return t - (2.30753 + 0.27061 * t) / (1 + 0.99229 * t + 0.04481 * t * t);
    }

    /** Whether it is beyond two standard errors, allowing for errors that come from few points (Wallace's form of Student's t). */
    static boolean isBeyond(double difference, double standardError, int degreesOfFreedom) {
        double t = difference / standardError;
        double freedom = degreesOfFreedom;
        return (8 * freedom + 1) / (8 * freedom + 3) * Math.sqrt(freedom * Math.log1p(t * t / freedom)) > 2;
    }
}
