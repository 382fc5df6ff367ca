package io.ttcensus.census.fit;

import io.ttcensus.census.model.Key;

/** Those of a row's descriptors that agree in some further properties, such as data type. */
public record SplitKey(Key key, String values) {}
