package io.ttcensus.agent.source.card;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The loaded driver's version, such as {@code 1.34} or {@code 2.10.1-pre}; empty where it is not known. */
public record DriverRelease(String text) {
    private static final Pattern VERSION = Pattern.compile("(\\d{1,6})\\.(\\d{1,6})(?:\\.(\\d{1,6}))?(-.*)?");

    /** True from 2.9.0 on. Before it, reading a card's memory during a reset could crash the kernel. */
    public boolean locksReadsAgainstResets() {
        Matcher version = VERSION.matcher(text);
        if (!version.matches()) {
            return false;
        }
        int major = Integer.parseInt(version.group(1));
        int minor = Integer.parseInt(version.group(2));
        if (major != 2 || minor != 9) {
            return major > 2 || (major == 2 && minor > 9);
        }
        boolean patched = version.group(3) != null && Integer.parseInt(version.group(3)) > 0;
        boolean preRelease = version.group(4) != null;
        return patched || !preRelease;
    }
}
