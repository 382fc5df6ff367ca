package io.ttcensus.agent.source.attach;

import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Which of a program's functions to probe, and what their arguments mean.
 *
 * @param untimedWaits functions that end a step, and get no return probe
 * @param tokenAfterWait a step may call the token function several times, and ends with a submit or a wait
 * @param returnsNormally the user's promise that no exception or switch of stacks ever leaves a submit function
 */
public record Spec(
        List<Family> families,
        List<Symbol> tokens,
        List<Symbol> untimedWaits,
        boolean tokenAfterWait,
        boolean returnsNormally) {

    /** {@code success} tells from the result of {@code submit} whether the descriptor completed. */
    record Family(
            Symbol submit,
            List<Symbol> rearms,
            IntPredicate success,
            Value family,
            Value function,
            Value tiles,
            Value copies,
            Value device) {}

    /**
     * @param file a file's name or path, or empty for whichever file has the function
     * @param place where the spec names it
     */
    record Symbol(String file, String name, String place) {
        /** A * matches any characters except the dot, which marks a part that the compiler split off. */
        Predicate<String> matcher() {
            return name.contains("*")
                    ? Pattern.compile(Pattern.quote(name).replace("*", "\\E[^.]*\\Q"))
                            .asMatchPredicate()
                    : name::equals;
        }
    }

    sealed interface Value {
        record Constant(String text) implements Value {}

        record Argument(int position) implements Value {}

        record StringArgument(int position) implements Value {}
    }
}
