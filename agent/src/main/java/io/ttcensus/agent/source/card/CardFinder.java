package io.ttcensus.agent.source.card;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Lists the cards that the driver has bound. It calls nothing in the driver, so no card can block it. */
final class CardFinder {
    private static final String PREFIX = "tenstorrent!";

    private CardFinder() {}

    /** The cards by number. Those in {@code known} that are unchanged are not looked up again. */
    static SortedMap<Integer, BoundCard> find(Path classFolder, Map<Integer, BoundCard> known) throws IOException {
        SortedMap<Integer, BoundCard> found = new TreeMap<>();
        if (Files.notExists(classFolder)) {
            return found;
        }
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(classFolder)) {
            for (Path entry : entries) {
                String name = String.valueOf(entry.getFileName());
                int number = name.startsWith(PREFIX)
                        ? (int) Attribute.parse(name.substring(PREFIX.length())).orElse(-1)
                        : -1;
                if (number >= 0) {
                    lookUp(number, entry, known.get(number)).ifPresent(card -> found.put(number, card));
                }
            }
        } catch (DirectoryIteratorException e) {
            throw new IOException(e.getMessage(), e);
        }
        return found;
    }

    /** Nothing if the card has been unbound since it was listed. */
    private static Optional<BoundCard> lookUp(int number, Path entry, @Nullable BoundCard before) throws IOException {
        try {
            return Optional.of(before != null && before.isStillAt(entry) ? before : BoundCard.of(number, entry));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }
}
