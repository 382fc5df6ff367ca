package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The part of a profile between two signposts. */
final class SignpostRange {
    private static final int NAMES_SUGGESTED = 4;

    private final ProfileOptions options;
    private final Set<String> someNames = new LinkedHashSet<>();
    private boolean begun;
    private boolean ended;
    private int beginnings;
    private String latestMarker = "";

    SignpostRange(ProfileOptions options) {
        this.options = options;
        begun = options.from().isEmpty();
    }

    /** Passes the signpost on if it is inside the range or at one of its ends. */
    void addSignpost(String signpost, Consumer<Line> out) {
        boolean wasInside = isInside();
        if (someNames.size() < NAMES_SUGGESTED) {
            someNames.add(BadInputException.quote(signpost));
        }
        ended |= begun && options.to().equals(Optional.of(signpost));
        if (options.from().equals(Optional.of(signpost))) {
            begun = true;
            beginnings++;
        }
        if (wasInside || isInside()) {
            out.accept(new Line.Signpost(signpost));
        }
    }

    boolean isInside() {
        return begun && !ended;
    }

    BadInputException withoutTimings(Path file) {
        return new BadInputException(file + " has no device timings"
                + (options.from().isPresent() || options.to().isPresent()
                        ? " between those signposts: choose others"
                        : ": profile again with " + Header.PROFILER));
    }

    /** A marker op is repeated several times, and on each chip, for one point. */
    void addMarker(String name, Consumer<Line> out) {
        if (!name.equals(latestMarker)) {
            addSignpost(name, out);
        }
        latestMarker = name;
    }

    /** Notes an op, and returns whether it is inside the range. */
    boolean addOp() {
        latestMarker = "";
        return isInside();
    }

    /** Call it after the last line. */
    void finish(Path file, Consumer<String> warnings) {
        if (!begun || (options.to().isPresent() && !ended)) {
            String missing = BadInputException.quote((begun ? options.to() : options.from()).orElseThrow());
            throw new BadInputException(file + " has no signpost " + missing
                    + (begun && options.from().isPresent() ? " after that of --from" : "")
                    + (someNames.isEmpty()
                            ? ", nor any other: leave out --from and --to"
                            : ": name one such as " + String.join(", ", someNames)));
        }
        if (beginnings > 1 && ended) {
            warnings.accept("the signpost of --from occurs " + beginnings + " times; only the first range was read");
        }
    }
}
