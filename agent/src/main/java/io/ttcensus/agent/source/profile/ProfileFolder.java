package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.TextFile;
import io.ttcensus.census.model.text.Names;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds the one profile inside a folder, such as the profiler's {@code reports}. */
public final class ProfileFolder {
    private static final int DEPTH = 4;

    private ProfileFolder() {}

    /** {@code path} itself unless it is a folder. */
    public static Path resolve(Path path) {
        if (!Files.isDirectory(path)) {
            return path;
        }
        try (Stream<Path> files = Files.walk(path.resolve("."), DEPTH)) {
            List<Path> found = files.filter(ProfileFolder::isProfile)
                    .map(Path::normalize)
                    .sorted()
                    .limit(2)
                    .toList();
            if (found.size() == 1) {
                return found.getFirst();
            }
            throw new BadInputException(
                    found.isEmpty()
                            ? path + " holds no profile: look for ops_perf_results_*.csv, or " + Header.HOW_TO_PROFILE
                            : path + " holds several profiles, such as " + found.get(0) + " and " + found.get(1)
                                    + ": name one");
        } catch (IOException | UncheckedIOException e) {
            IOException cause =
                    e instanceof IOException direct ? direct : (IOException) Objects.requireNonNull(e.getCause());
            throw BadInputException.cannot("search " + path, cause, "name the profile itself");
        }
    }

    /** The workload's name when none is given: the file's, less its endings. */
    public static String nameOf(Path file) {
        String name = String.valueOf(file.getFileName());
        return Names.cut(name.replaceFirst("(?i)(\\.(csv|tsv|txt))?(\\.gz)?$", ""), 200);
    }

    private static boolean isProfile(Path file) {
        if (!String.valueOf(file.getFileName()).matches("(?is)[^.].*\\.(csv|tsv|txt)(\\.gz)?")
                || !Files.isRegularFile(file)) {
            return false;
        }
        try (TextFile text = TextFile.open(file, _ -> {})) {
            return Header.find(text.head())
                    .filter(header -> header.has(Column.OP_TYPE))
                    .isPresent();
        } catch (IOException | BadInputException e) {
            return false;
        }
    }
}
