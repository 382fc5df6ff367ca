package io.ttcensus.agent.source.card;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;

/**
 * One binding of the driver to a card. The paths have their symbolic links resolved, so they never lead to another
 * card, however the cards are renumbered.
 *
 * @param inode of {@code folder}, which sysfs creates again at each binding
 * @param folder holds the {@code tt_*} files
 * @param device the PCI device's folder
 */
record BoundCard(int number, Object inode, Path folder, Path device) {
    static BoundCard of(int number, Path classEntry) throws IOException {
        Path folder = classEntry.toRealPath();
        return new BoundCard(
                number, inodeOf(folder), folder, folder.resolve("device").toRealPath());
    }

    boolean isStillAt(Path classEntry) throws IOException {
        return inode.equals(inodeOf(classEntry));
    }

    String pciAddress() {
        return String.valueOf(device.getFileName());
    }

    private static Object inodeOf(Path path) throws IOException {
        return Objects.requireNonNull(
                Files.readAttributes(path, BasicFileAttributes.class).fileKey());
    }
}
