package io.ttcensus.census.model;

import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.model.time.Elapsed;

/** A row that gets slower as a sequence goes on, with its time in one step on its busiest chip. */
public record Growth(Key key, Elapsed earliest, Elapsed latest) {
    public double extraSeconds() {
        return latest.seconds() - earliest.seconds();
    }

    public String sentence() {
        return key + " has grown from " + Units.time(earliest) + " to " + Units.time(latest) + " a step.";
    }
}
