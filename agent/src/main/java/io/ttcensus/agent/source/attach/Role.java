package io.ttcensus.agent.source.attach;

import io.ttcensus.agent.source.attach.Spec.Value;
import io.ttcensus.bindings.uprobe.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;

/** What a hit of a site means. A family is identified by its index in the spec. */
sealed interface Role {
    /** {@code numbers} and {@code texts} are the positions of the arguments that a hit carries. */
    record Submit(int index, Spec.Family family, List<Integer> numbers, List<Integer> texts) implements Role {
        static Submit of(int index, Spec.Family family) {
            Submit submit = new Submit(index, family, new ArrayList<>(), new ArrayList<>());
            for (Value value :
                    List.of(family.family(), family.function(), family.tiles(), family.copies(), family.device())) {
                switch (value) {
                    case Value.Argument(int position) -> submit.numbers.add(position);
                    case Value.StringArgument(int position) -> submit.texts.add(position);
                    case Value.Constant _ -> {}
                }
            }
            return submit;
        }

        /** Empty when a name could not be read. */
        Optional<Subject> subjectOf(Event.Hit hit) {
            return name(family.family(), hit)
                    .flatMap(familyName -> name(family.function(), hit)
                            .map(function -> new Subject(
                                    (int) number(family.device(), hit),
                                    familyName,
                                    function,
                                    number(family.tiles(), hit))));
        }

        int copiesOf(Event.Hit hit) {
            return Math.clamp(number(family.copies(), hit), 1, Integer.MAX_VALUE);
        }

        private Optional<String> name(Value value, Event.Hit hit) {
            return switch (value) {
                case Value.Constant(String text) -> Optional.of(text);
                case Value.Argument _ -> Optional.of(Long.toString(number(value, hit)));
                case Value.StringArgument(int position) -> hit.texts().get(texts.indexOf(position));
            };
        }

        private long number(Value value, Event.Hit hit) {
            return switch (value) {
                case Value.Constant(String text) -> Long.parseLong(text);
                case Value.Argument(int position) ->
                    Integer.toUnsignedLong(hit.numbers().get(numbers.indexOf(position)));
                case Value.StringArgument _ -> throw new IllegalArgumentException("a string is not a number");
            };
        }
    }

    record Return(int index, IntPredicate success) implements Role {}

    record Rearm(Set<Integer> families) implements Role {}

    record Token(boolean afterWait) implements Role {}

    record UntimedWait() implements Role {}
}
