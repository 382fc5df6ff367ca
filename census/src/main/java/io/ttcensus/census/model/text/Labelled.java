package io.ttcensus.census.model.text;

import java.util.Locale;

/** An enum whose constants are written as their names in lower case, in reports, metrics and the probe's calls. */
public interface Labelled {
    String name();

    default String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
