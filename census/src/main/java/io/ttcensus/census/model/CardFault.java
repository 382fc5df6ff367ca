package io.ttcensus.census.model;

import io.ttcensus.census.model.text.Labelled;

/** Why a card is not up. */
public enum CardFault implements Labelled {
    ALL_ONES("reads all ones, as a card that has left the PCIe bus does: reset it, or power-cycle the host"),
    UNREADABLE("refuses reads, as it does during a reset: if this lasts, see the kernel log"),
    HEARTBEAT_STOPPED("has no heartbeat, so its firmware's readings are frozen: reset it"),
    BLOCKED("has not finished a read, as happens during a slow reset: if this lasts, see the kernel log");

    private final String explanation;

    CardFault(String explanation) {
        this.explanation = explanation;
    }

    public String explain(int card) {
        return "card " + card + " " + explanation;
    }
}
