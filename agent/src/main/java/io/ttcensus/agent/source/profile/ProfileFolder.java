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
import java.util.Optional;
import java.util.function.Predicate;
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
            List<Path> tables = files.filter(ProfileFolder::isTable)
                    .map(Path::normalize)
                    .sorted()
                    .toList();
            List<Path> found = twoWith(tables, header -> header.has(Column.OP_TYPE));
            if (found.isEmpty()) {
                // The device's report is all that is left when the profiler's post-processing fails.
                found = twoWith(tables, Header::isDeviceReport);
            }
            if (found.isEmpty()) {
                found = tables.stream()
                        .filter(ProfileFolder::isLookalike)
                        .limit(1)
                        .toList();
            }
            if (found.size() == 1) {
                return found.getFirst();
            }
            throw new BadInputException(
                    found.isEmpty()
                            ? path + " holds no profile: look for ops_perf_results_*.csv, or " + Header.HOW_TO_PROFILE
                            : path + " holds several profiles, such as " + found.get(0) + " and " + found.get(1)
                                    + ": name one");
        } catch (IOException e) {
            throw BadInputException.cannot("search " + path, e, "name the profile itself");
        } catch (UncheckedIOException e) {
            throw BadInputException.cannot(
                    "search " + path, Objects.requireNonNull(e.getCause()), "name the profile itself");
        }
    }

    /** The workload's name when none is given: the file's name without its extensions. */
    static String nameOf(Path file) {
        String name = String.valueOf(file.getFileName());
        return Names.cut(name.replaceFirst("(?i)(\\.(csv|tsv|txt))?(\\.gz)?$", ""), 200);
    }

    private static boolean isTable(Path file) {
        return String.valueOf(file.getFileName()).matches("(?is)[^.].*\\.(csv|tsv|txt)(\\.gz)?")
                && Files.isRegularFile(file);
    }

    /** Such a file is no profile, but reading it gives a message that says what it is. */
    private static boolean isLookalike(Path file) {
        return file.endsWith("profile_log_device.csv")
                || headerOf(file).filter(header -> header.has(Column.DURATION)).isPresent();
    }

    private static List<Path> twoWith(List<Path> files, Predicate<Header> test) {
        return files.stream()
                .filter(file -> headerOf(file).filter(test).isPresent())
                .limit(2)
                .toList();
    }

    private static Optional<Header> headerOf(Path file) {
        try (TextFile text = TextFile.open(file, _ -> {})) {
            return Header.find(text.head());
        } catch (IOException | BadInputException e) {
            return Optional.empty();
        }
    }
}
