package io.ttcensus.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;

/**
 * A capture of the driver's {@code dev}, {@code sys} and {@code proc} files, laid out under a folder. Card 0 is a
 * Blackhole and card 1 a Wormhole. A device node becomes an empty file, and a file whose read failed becomes a folder,
 * which even root cannot read.
 */
public record CapturedTree(Path root) {
    /** Lays out {@code healthy}, {@code all-ones}, {@code all-ones-2.8.0} or {@code in-reset}. */
    public static CapturedTree of(String capture, Path root) {
        return new CapturedTree(root).become(capture);
    }

    /** Lays another capture over this one. Folders stay the same folders, as they do while a card stays bound. */
    public CapturedTree become(String capture) {
        Path source = TestData.capture(capture);
        return change(() -> {
            for (String line : Files.readAllLines(source)) {
                if (!line.startsWith("#")) {
                    String[] fields = line.split("\t", -1);
                    place(root.resolve(fields[0].substring(1)), fields[1], fields[2]);
                }
            }
        });
    }

    /** The card's folder of {@code tt_*} files. */
    public Path card(int card) {
        return root.resolve("sys/class/tenstorrent/tenstorrent!" + card);
    }

    /** The card's first folder of sensors. */
    public Path hwmon(int card) {
        try (Stream<Path> folders = Files.list(card(card).resolve("device/hwmon"))) {
            return folders.sorted().findFirst().orElseThrow();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Atomically replaces a file's content with one line. */
    public CapturedTree write(Path file, Object line) {
        return change(() -> place(file, "file", line + "\\n"));
    }

    /** Makes reads of a file fail. */
    public CapturedTree fail(Path file) {
        return change(() -> place(file, "error", ""));
    }

    /** Advances the heartbeats of a healthy tree. Without this, the agent soon reports the firmware as stopped. */
    public CapturedTree beat() {
        return change(() -> {
            for (int card : List.of(0, 1)) {
                Path file = card(card).resolve("tt_heartbeat");
                if (Files.isRegularFile(file)) {
                    write(file, Long.parseLong(Files.readString(file).strip()) + 10);
                }
            }
        });
    }

    private interface Change {
        void apply() throws IOException;
    }

    private CapturedTree change(Change change) {
        try {
            change.apply();
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void place(Path path, String kind, String content) throws IOException {
        Files.createDirectories(path.getParent());
        if (!kind.equals("file") || Files.isDirectory(path)) {
            Files.deleteIfExists(path);
        }
        switch (kind) {
            case "file" -> {
                Path draft = Files.writeString(path.resolveSibling(".draft"), content.translateEscapes());
                Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
            }
            case "link" -> Files.createSymbolicLink(path, Path.of(content));
            case "chardev" -> Files.createFile(path);
            case "error" -> Files.createDirectory(path);
            default -> throw new IllegalArgumentException("unknown kind " + kind + " for " + path);
        }
    }
}
