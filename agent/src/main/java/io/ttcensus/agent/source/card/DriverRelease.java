package io.ttcensus.agent.source.card;

import java.lang.module.ModuleDescriptor.Version;

/** The loaded driver's version, such as {@code 1.34} or {@code 2.10.1-pre}; empty where it is not known. */
public record DriverRelease(String text) {
    /** True from 2.9.0 on. Before it, reading a card's memory during a reset could crash the kernel. */
    public boolean locksReadsAgainstResets() {
        return text.matches("\\d{1,6}(\\.\\d{1,6}){1,2}(-\\w[\\w.-]*)?")
                && Version.parse(text).compareTo(Version.parse("2.9.0")) >= 0;
    }
}
