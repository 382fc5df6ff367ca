package io.ttcensus.census.model.text;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the name that a misspelt one was meant to be. Capitals, separators and quotes do not count. */
final class Spelling {
    private static final Pattern IGNORED = Pattern.compile("[-_ \"']");
    private static final int LETTERS_PER_EDIT = 3;

    private Spelling() {}

    static boolean sameLetters(String one, String other) {
        return letters(one).equals(letters(other));
    }

    /** The first of the nearest names, unless over a third of the word's letters would have to change. */
    static Optional<String> nearest(String word, List<String> names) {
        String typed = letters(word);
        Optional<String> nearest = Optional.empty();
        int maxEdits = typed.length() / LETTERS_PER_EDIT;
        for (String name : names) {
            String letters = letters(name);
            int lengthDifference = Math.abs(letters.length() - typed.length());
            int edits = lengthDifference > maxEdits ? lengthDifference : editDistance(typed, letters);
            if (edits <= maxEdits) {
                nearest = Optional.of(name);
                maxEdits = edits - 1;
            }
        }
        return nearest;
    }

    private static String letters(String name) {
        return IGNORED.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }

    /** The Levenshtein distance. */
    private static int editDistance(String from, String to) {
        int[] edits = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int diagonal = edits[0];
            edits[0] = i + 1;
            for (int j = 0; j < to.length(); j++) {
                int replacing = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
                diagonal = edits[j + 1];
                edits[j + 1] = Math.min(replacing, 1 + Math.min(edits[j], diagonal));
            }
        }
        return edits[to.length()];
    }
}
