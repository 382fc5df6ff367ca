package io.ttcensus.census.fit;

import io.ttcensus.census.model.Key;

/** Identifies the ops of a row that have the same values in the columns of a split, such as the data type. */
public record SplitKey(Key key, String values) {}
