package io.ttcensus.census.model.text;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * A comma-separated list of family names. One without elements takes every name. A text of only commas and spaces takes
 * none: it is kept whole as the one element, so that it is stored and reported like any other that matches no family.
 */
public record NameList(List<String> elements) {
    public static final NameList ALL = new NameList(List.of());

    private static final Pattern NO_NAME = Pattern.compile("[,\\s]*");

    /** An element that matches no family seen, and the likely reason. */
    public record Unmatched(String name, String cause) {}

    public NameList {
        elements = List.copyOf(elements);
    }

    /** An unset variable is the same as an empty one. */
    public static NameList parse(String text) {
        List<String> names = Arrays.stream(text.split(",", -1))
                .filter(NameList::isName)
                .distinct()
                .toList();
        return new NameList(names.isEmpty() && !text.isEmpty() ? List.of(text) : names);
    }

    public boolean takesAll() {
        return elements.isEmpty();
    }

    /** Whether it was only commas and spaces. */
    public boolean takesNone() {
        return !takesAll() && elements.stream().noneMatch(NameList::isName);
    }

    /** Whether it takes {@code family}, which was cut to {@code nameBytes}. */
    public boolean takes(String family, int nameBytes) {
        return takesAll()
                || elements.stream()
                        .anyMatch(element -> Names.cut(element, nameBytes).equals(family));
    }

    /** The elements that match none of {@code families}, which were cut to {@code nameBytes}. */
    public List<Unmatched> unmatched(Collection<String> families, int nameBytes) {
        List<String> seen = families.stream().sorted().toList();
        return elements.stream()
                .filter(element -> !seen.contains(Names.cut(element, nameBytes)))
                .map(element -> new Unmatched(element, cause(element, seen)))
                .toList();
    }

    private static boolean isName(String element) {
        return !NO_NAME.matcher(element).matches();
    }

    private static String cause(String element, List<String> seen) {
        if (!isName(element)) {
            return "the list has only commas or spaces";
        }
        String bare = element.strip();
        if (!bare.equals(element)) {
            return "it has a space; write \"" + bare + "\"";
        }
        return suggest(seen, element::equalsIgnoreCase, "capitals matter")
                .or(() -> suggest(seen, family -> family.contains(element), "names match whole"))
                .or(() -> suggest(seen, family -> Spelling.sameLetters(family, element), "it is spelled differently"))
                .or(() ->
                        Spelling.nearest(element, seen).map(family -> "the nearest family seen is \"" + family + "\""))
                .orElse("no family of that name has run");
    }

    private static Optional<String> suggest(List<String> seen, Predicate<String> near, String reason) {
        return seen.stream().filter(near).findFirst().map(family -> reason + "; write \"" + family + "\"");
    }
}
