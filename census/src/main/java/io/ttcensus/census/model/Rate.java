package io.ttcensus.census.model;

/** A count of events among a count of descriptors. */
public record Rate(double events, double among) {
    /** The p-value below which a rise is significant. */
    private static final double SIGNIFICANCE = 0.01;

    private static final double NEGLIGIBLE = 1e-12;

    public static Rate ofUnclean(Tally tally) {
        return new Rate((double) tally.uncleanOps(), attempts(tally));
    }

    public static Rate ofFailures(Tally tally) {
        return new Rate((double) tally.failedOps(), attempts(tally));
    }

    public static double attempts(Tally tally) {
        return (double) tally.allOps() + (double) tally.untimedOps();
    }

    public Rate plus(Rate other) {
        return new Rate(events + other.events, among + other.among);
    }

    public double share() {
        return among == 0 ? 0 : events / among;
    }

    /** Whether it rose by more than the threshold, and significantly by Fisher's exact test, one-sided. */
    public boolean roseFrom(Rate base, double threshold) {
        if (base.among == 0 || share() <= base.share() * (1 + threshold)) {
            return false;
        }
        double all = events + base.events;
        // Sums the probability of each split of the events between the two sides, relative to the observed split.
        double asHigh = 1;
        double chance = 1;
        for (double here = events; chance > NEGLIGIBLE; here++) {
            chance *= (all - here) * (among - here) / ((here + 1) * (base.among - all + here + 1));
            asHigh += chance;
        }
        double whole = asHigh;
        chance = 1;
        for (double here = events; chance > NEGLIGIBLE && asHigh >= SIGNIFICANCE * whole; here--) {
            chance *= here * (base.among - all + here) / ((all - here + 1) * (among - here + 1));
            whole += chance;
        }
        return asHigh < SIGNIFICANCE * whole;
    }
}
