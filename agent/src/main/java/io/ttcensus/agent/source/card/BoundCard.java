package io.ttcensus.agent.source.card;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One binding of the driver to a card. The paths have their symbolic links resolved, so they never lead to another
 * card, however the cards are renumbered.
 *
 * @param inode of {@code folder}, which sysfs creates again at each binding
 * @param folder holds the {@code tt_*} files
 * @param device the PCI device's folder
 */
record BoundCard(int number, Object inode, Path folder, Path device) {
    private static final String PREFIX = "tenstorrent!";

    /**
     * The bound cards by number. It calls nothing in the driver, so no card can block it. Those in {@code known} that
     * are unchanged are not looked up again.
     */
    static SortedMap<Integer, BoundCard> list(Path classFolder, Map<Integer, BoundCard> known) throws IOException {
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
            if (before != null && before.inode.equals(inodeOf(entry))) {
                return Optional.of(before);
            }
            Path folder = entry.toRealPath();
            return Optional.of(new BoundCard(
                    number, inodeOf(folder), folder, folder.resolve("device").toRealPath()));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    String pciAddress() {
        return String.valueOf(device.getFileName());
    }

    private static Object inodeOf(Path path) throws IOException {
        return Objects.requireNonNull(
                Files.readAttributes(path, BasicFileAttributes.class).fileKey());
    }
}
