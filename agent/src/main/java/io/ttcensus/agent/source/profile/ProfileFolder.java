package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.TextFile;
import io.ttcensus.census.model.text.Names;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the one profile inside a folder, such as the profiler's {@code reports}, or one in each host's folder. */
public final class ProfileFolder {
    private static final int DEPTH = 4;
    private static final Pattern RANK = Pattern.compile("(?i)rank[_-]?(\\d{1,6})");

    private ProfileFolder() {}

    /** {@code path} itself unless it is a folder. */
    public static ProfileFiles resolve(Path path) {
        if (!Files.isDirectory(path)) {
            return ProfileFiles.of(path);
        }
        try {
            List<Path> ranks = rankFolders(path);
            if (ranks.size() < 2) {
                return ProfileFiles.of(profileIn(path));
            }
            List<ProfileFiles.Host> hosts = new ArrayList<>();
            for (Path folder : ranks) {
                hosts.add(new ProfileFiles.Host(rankOf(folder), profileIn(folder)));
            }
            return new ProfileFiles(path.toAbsolutePath().normalize(), hosts);
        } catch (IOException e) {
            throw BadInputException.cannot("search " + path, e, "name the profile itself");
        } catch (UncheckedIOException e) {
            throw BadInputException.cannot(
                    "search " + path, Objects.requireNonNull(e.getCause()), "name the profile itself");
        }
    }

    /** In the order of their ranks. They may lie a little below the folder, but all beside each other. */
    private static List<Path> rankFolders(Path path) throws IOException {
        try (Stream<Path> all = Files.walk(path.resolve("."), DEPTH)) {
            List<Path> ranks = all.filter(each -> rankOf(each) >= 0 && Files.isDirectory(each))
                    .sorted(Comparator.comparingInt(ProfileFolder::rankOf))
                    .toList();
            if (ranks.stream().map(Path::getParent).distinct().count() > 1) {
                throw new BadInputException(path + " holds the rank folders of several runs: name the folder of one");
            }
            return ranks;
        }
    }

    /** It is -1 for any other name. */
    private static int rankOf(Path folder) {
        Matcher name = RANK.matcher(String.valueOf(folder.getFileName()));
        return name.matches() ? Integer.parseInt(name.group(1)) : -1;
    }

    private static Path profileIn(Path path) throws IOException {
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
                found = twoWith(tables, Header::isPerfReport);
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
