package io.ttcensus.agent.source.attach;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Prints messages at once, and keeps the warnings for the report. */
final class Notes {
    private final Consumer<String> line;
    private final List<String> warnings = new ArrayList<>();

    Notes(Consumer<String> line) {
        this.line = line;
    }

    void say(String message) {
        line.accept(message);
    }

    void warn(String warning) {
        warnings.add(warning);
        say("warning: " + warning);
    }

    List<String> warnings() {
        return List.copyOf(warnings);
    }
}
