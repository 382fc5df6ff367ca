package io.ttcensus.answers;

import io.ttcensus.census.Key;

/** Those of a row's descriptors that agree in some further properties, such as data type. */
public record Variant(Key key, String values) {}
