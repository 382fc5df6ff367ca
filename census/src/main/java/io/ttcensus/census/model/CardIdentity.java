package io.ttcensus.census.model;

/** What a saved report says about a card. A text that is not known is empty, as in the labels of a series. */
public record CardIdentity(int card, String boardType, String firmware, String driver) {}
