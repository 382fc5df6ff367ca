package io.ttcensus.census.model.text;

import java.util.Locale;

/** An enum whose constants go by their names in lower case, in reports, metrics and the probe's calls. */
public interface Labelled {
    String name();

    default String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
