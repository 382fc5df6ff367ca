package io.ttcensus.agent.source.attach;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.bindings.posix.Executable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The files that hold a program's code.
 *
 * @param name the default name of its workload
 * @param proc the process's folder in /proc, or this process's for a program that it is about to start
 */
record Program(String name, Path proc, List<Binary> binaries) {
    private static final Path SELF = Path.of("/proc/self");
    private static final Pattern CODE_MAPPING =
            Pattern.compile("0*(\\p{XDigit}+)-0*(\\p{XDigit}+) ..x. \\S+ (\\S+ \\d+) +(/.*?)( \\(deleted\\))?");
    private static final Pattern LISTED_LIBRARY = Pattern.compile("(?m)^\\s*(?:.* => )?(.*/.*) \\(0x\\p{XDigit}+\\)$");

    /** {@code name} is the path as the program sees it, and {@code path} is how this process reaches the file. */
    record Binary(String name, Path path) {
        String baseName() {
            return name.substring(name.lastIndexOf('/') + 1);
        }
    }

    static Program running(long pid) {
        Path proc = Path.of("/proc/" + pid);
        try {
            Map<String, Binary> byInode = new LinkedHashMap<>();
            for (String line : text(proc.resolve("maps")).lines().toList()) {
                Matcher mapping = CODE_MAPPING.matcher(line);
                if (mapping.matches()) {
                    byInode.computeIfAbsent(mapping.group(3), _ -> mapped(proc, mapping));
                }
            }
            if (byInode.isEmpty()) {
                throw new NoSuchFileException(proc.toString());
            }
            String command = text(proc.resolve("cmdline")).split("\0", -1)[0];
            return new Program(new Binary(command, proc).baseName(), proc, List.copyOf(byInode.values()));
        } catch (NoSuchFileException e) {
            throw new BadInputException("no program is running as process " + pid
                    + ": give its pid as this host sees it, for example from pgrep");
        } catch (IOException e) {
            throw BadInputException.cannot("inspect process " + pid, e, "run as root");
        }
    }

    /** map_files gives the mapped file itself, even one that has since been replaced, but only root may read it. */
    private static Binary mapped(Path proc, Matcher mapping) {
        Path exact = proc.resolve("map_files", mapping.group(1) + "-" + mapping.group(2));
        boolean deleted = mapping.group(5) != null;
        return new Binary(
                mapping.group(4),
                deleted || Files.isReadable(exact) ? exact : Path.of(proc + "/root" + mapping.group(4)));
    }

    /** A program that is about to be started, with the libraries that it is linked to. */
    static Program toStart(String command, Map<String, String> environment) {
        Path file = Executable.find(command, environment)
                .map(Executable::file)
                .orElseThrow(() -> new BadInputException(
                        "cannot find a program " + BadInputException.quote(command) + ": check its name and PATH"));
        try {
            Path real = file.toRealPath();
            List<Binary> binaries = new ArrayList<>(List.of(new Binary(real.toString(), real)));
            ProcessBuilder ldd =
                    new ProcessBuilder("ldd", real.toString()).redirectError(ProcessBuilder.Redirect.DISCARD);
            ldd.environment().putAll(environment);
            String listing = new String(ldd.start().getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            LISTED_LIBRARY
                    .matcher(listing)
                    .results()
                    .forEach(library -> binaries.add(new Binary(library.group(1), Path.of(library.group(1)))));
            return new Program(new Binary(command, real).baseName(), SELF, binaries);
        } catch (IOException e) {
            throw BadInputException.cannot("list the libraries of " + file, e, "check that ldd is installed");
        }
    }

    /** A file by the path that the program would open it with. */
    Binary at(String path) {
        return new Binary(path, Path.of(proc + (path.startsWith("/") ? "/root" : "/cwd/") + path));
    }

    boolean hasSeccompFilter() {
        try {
            return text(proc.resolve("status")).lines().anyMatch(line -> line.matches("Seccomp:\\s*[12]"));
        } catch (IOException e) {
            throw BadInputException.cannot("read " + proc + "/status", e, "check that the program is still running");
        }
    }

    private static String text(Path file) throws IOException {
        return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    }
}
