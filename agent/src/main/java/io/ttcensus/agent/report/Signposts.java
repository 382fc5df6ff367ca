package io.ttcensus.agent.report;

import java.util.Optional;

/** The signposts between which a profile was read. */
public record Signposts(Optional<String> from, Optional<String> to) {
    public static final Signposts NONE = new Signposts(Optional.empty(), Optional.empty());

    Optional<String> sentence() {
        return Optional.of("These figures cover the ops from %s to %s."
                        .formatted(name(from, "the start"), name(to, "the end")))
                .filter(_ -> !equals(NONE));
    }

    private static String name(Optional<String> signpost, String otherwise) {
        return signpost.map(name -> "signpost \"" + name + "\"").orElse(otherwise);
    }
}
