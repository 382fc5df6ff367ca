package io.ttcensus.agent.io;

import java.util.Objects;

/** This release of ttcensus, as its jar's manifest names it. */
public final class Release {
    private Release() {}

    public static String version() {
        return Objects.requireNonNullElse(Release.class.getPackage().getImplementationVersion(), "unpackaged");
    }
}
