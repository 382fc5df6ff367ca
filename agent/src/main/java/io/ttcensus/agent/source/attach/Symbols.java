package io.ttcensus.agent.source.attach;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.source.attach.Program.Binary;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds functions by name in a program's files. */
public final class Symbols {
    private final Program program;
    private final Predicate<String> wanted;
    private final Map<Binary, Elf> files = new LinkedHashMap<>();
    private final List<String> unread = new ArrayList<>();

    /** A function, and the file that has it as the program names it. */
    public record Candidate(String symbol, String file) {}

    record Location(Binary binary, long offset) {}

    /** Only names that are {@code wanted} are kept, since one library can have a million. */
    Symbols(Program program, Predicate<String> wanted) {
        this.program = program;
        this.wanted = wanted;
        for (Binary binary : program.binaries()) {
            try {
                add(binary);
            } catch (IOException e) {
                unread.add(binary.baseName() + " was left out (" + BadInputException.reason(e) + ")");
            }
        }
    }

    /** The functions of a process that match a pattern with * and ?, or that contain a pattern with neither. */
    public static List<Candidate> matching(long pid, String pattern) {
        String glob = pattern.contains("*") || pattern.contains("?") ? pattern : "*" + pattern + "*";
        String regex = Arrays.stream(glob.splitWithDelimiters("\\*+|\\?", -1))
                .map(part -> part.startsWith("*") ? ".*" : part.equals("?") ? "." : Pattern.quote(part))
                .collect(Collectors.joining());
        Symbols symbols =
                new Symbols(Program.running(pid), Pattern.compile(regex).asMatchPredicate());
        List<Candidate> found = symbols.files.entrySet().stream()
                .flatMap(file -> file.getValue().functions().stream()
                        .map(Elf.Function::name)
                        .distinct()
                        .sorted()
                        .map(name -> new Candidate(name, file.getKey().name())))
                .toList();
        if (found.isEmpty()) {
            throw new BadInputException("no function of process " + pid + " matches " + BadInputException.quote(pattern)
                    + ": try a wider pattern"
                    + symbols.reasonsForMissing(symbols.files.keySet().stream().limit(1)));
        }
        return found;
    }

    Map<Binary, Elf> files() {
        return files;
    }

    /** One or more places, all in one file: static functions can share a name. */
    List<Location> locate(Spec.Symbol symbol) {
        List<Binary> searched = filesFor(symbol);
        Predicate<String> matcher = symbol.matcher();
        List<Location> found = files.entrySet().stream()
                .filter(file -> searched.contains(file.getKey()))
                .flatMap(file -> file.getValue().functions().stream()
                        .filter(function -> matcher.test(function.name()))
                        .map(function -> new Location(file.getKey(), function.offset())))
                .distinct()
                .toList();
        List<Binary> definingFiles =
                found.stream().map(Location::binary).distinct().toList();
        if (definingFiles.isEmpty()) {
            throw new BadInputException(symbol.place() + ": "
                    + (symbol.file().isEmpty() ? program.name() : symbol.file())
                    + " has no function " + symbol.name() + ": look for it with \"ttcensus attach --pid PID --list"
                    + " PATTERN\", or write PATH:SYMBOL for a file that is loaded or run later"
                    + reasonsForMissing(searched.stream().limit(1)));
        }
        if (definingFiles.size() > 1) {
            throw new BadInputException(symbol.place() + ": " + symbol.name() + " is in both "
                    + definingFiles.get(0).name() + " and "
                    + definingFiles.get(1).name() + ": choose one, as in \""
                    + definingFiles.getFirst().baseName() + ":" + symbol.name() + "\"");
        }
        return found;
    }

    private List<Binary> filesFor(Spec.Symbol symbol) {
        String file = symbol.file();
        List<Binary> known = files.keySet().stream()
                .filter(binary -> file.isEmpty()
                        || binary.name().equals(file)
                        || binary.baseName().equals(file))
                .toList();
        if (!known.isEmpty() || !file.contains("/")) {
            return known;
        }
        Binary named = program.at(file);
        try {
            for (Binary binary : files.keySet()) {
                if (Files.isSameFile(binary.path(), named.path())) {
                    return List.of(binary);
                }
            }
            add(named);
            return List.of(named);
        } catch (IOException e) {
            throw BadInputException.cannot(
                    "read " + file + " for " + symbol.place(), e, "give the path as the program sees it");
        }
    }

    private void add(Binary binary) throws IOException {
        // Opening a device file can have side effects.
        if (Files.exists(binary.path()) && !Files.isRegularFile(binary.path())) {
            throw new IOException("it is not a plain file");
        }
        files.put(binary, Elf.read(binary.path(), wanted));
    }

    /** Reasons why an existing function might not be found. The C library is always stripped, so it is not named. */
    private String reasonsForMissing(Stream<Binary> suspects) {
        return Stream.concat(
                        suspects.filter(binary -> files.containsKey(binary)
                                        && files.get(binary).stripped())
                                .filter(binary -> !binary.baseName().startsWith("libc.so"))
                                .map(binary -> binary.baseName() + " is stripped: run a build that keeps its symbols"),
                        unread.stream().limit(1))
                .map(note -> ". " + note)
                .collect(Collectors.joining());
    }
}
