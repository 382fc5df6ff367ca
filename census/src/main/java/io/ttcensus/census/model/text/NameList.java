package io.ttcensus.census.model.text;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A comma-separated list of family names. One without elements takes every name. */
public record NameList(List<String> elements) {
    public static final NameList ALL = new NameList(List.of());

    /** An element that matches no family seen, and the likely reason. */
    public record Unmatched(String name, String cause) {}

    public NameList {
        elements = List.copyOf(elements);
    }

    public static NameList parse(@Nullable String text) {
        if (text == null) {
            return ALL;
        }
        return new NameList(Arrays.stream(text.split(",", -1))
                .filter(element -> !element.isEmpty())
                .distinct()
                .toList());
    }

    /** The elements that match none of {@code families}, which were cut to {@code nameBytes}. */
    public List<Unmatched> unmatched(Collection<String> families, int nameBytes) {
        List<String> seen = families.stream().sorted().toList();
        return elements.stream()
                .filter(element -> !seen.contains(Names.cut(element, nameBytes)))
                .map(element -> new Unmatched(element, cause(element, seen)))
                .toList();
    }

    private static String cause(String element, List<String> seen) {
        String bare = element.strip();
        if (!bare.equals(element)) {
            return "it has a space; write \"" + bare + "\"";
        }
        return suggest(seen, element::equalsIgnoreCase, "capitals matter")
                .or(() -> suggest(seen, family -> family.contains(element), "names match whole"))
                .or(() -> suggest(seen, family -> sameLetters(family, element), "it is spelled differently"))
                .orElse("no family of that name has run");
    }

    private static Optional<String> suggest(List<String> seen, Predicate<String> near, String reason) {
        return seen.stream().filter(near).findFirst().map(family -> reason + "; write \"" + family + "\"");
    }

    private static boolean sameLetters(String one, String other) {
        return one.replaceAll("[-_ \"']", "").equalsIgnoreCase(other.replaceAll("[-_ \"']", ""));
    }
}
