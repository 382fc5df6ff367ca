package io.ttcensus.bindings.segment;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The folder where probes leave their segments. */
public record SegmentDirectory(Path path) {
    public static final String DEFAULT = "/dev/shm/ttcensus";

    /** The same prefix as in the probe's {@code layout.h}. */
    private static final String SAVED = ".saved-";

    private static final int EVERYONE_WRITES_OWNERS_REMOVE = 01777;

    /** Makes the folder if it is missing, as a probe would: every user's programs must be able to write there. */
    public void create() throws IOException {
        if (!Files.isDirectory(path)) {
            Files.createDirectories(path);
            share();
        }
    }

    /** Lets every user's probes write here. */
    public void share() throws IOException {
        Files.setAttribute(path, "unix:mode", EVERYONE_WRITES_OWNERS_REMOVE);
    }

    /** The names that could be segments. One that starts with a dot is not ready yet, or is the agent's own. */
    public Set<String> list() throws IOException {
        return names(name -> !name.startsWith("."));
    }

    /** The probes' tallies. */
    public List<Pruned> pruned() throws IOException {
        return names(Pruned.NAME.asMatchPredicate()).stream()
                .map(name -> Pruned.at(path.resolve(name)))
                .toList();
    }

    /**
     * Removes segments that have been saved. Another user's cannot be removed, and gets a mark instead: its user's probes
     * may then prune it, and count no loss.
     */
    public void removeSaved(Predicate<String> isSaved) throws IOException {
        Set<String> marks = names(name -> name.startsWith(SAVED) && SegmentFile.isName(name.substring(SAVED.length())));
        for (String name : names(isSaved)) {
            if (!marks.remove(SAVED + name) && !path.resolve(name).toFile().delete()) {
                Files.createFile(path.resolve(SAVED + name));
            }
        }
        for (String mark : marks) {
            var _ = path.resolve(mark).toFile().delete();
        }
    }

    private Set<String> names(Predicate<String> wanted) throws IOException {
        try (Stream<Path> files = Files.list(path)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(wanted)
                    .collect(Collectors.toCollection(TreeSet::new));
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    public SegmentFile open(String name) throws NoSuchFileException, BadSegmentException {
        try {
            return SegmentFile.open(path.resolve(name));
        } catch (InvalidPathException e) {
            throw new BadSegmentException(BadSegmentException.Reason.FOREIGN, "no probe gives a file such a name");
        }
    }
}
