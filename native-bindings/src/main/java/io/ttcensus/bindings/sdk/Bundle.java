package io.ttcensus.bindings.sdk;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;

/** The SDK and the demo's programs, as the build packed them. */
public final class Bundle {
    private static final String PROBE = "io/ttcensus/probe";
    private static final String SDK = PROBE + "/sdk";

    private Bundle() {}

    @FunctionalInterface
    private interface Visitor {
        void visit(String name, Path file) throws IOException;
    }

    /** Writes the header, the libraries, the pkg-config files, the Python package and the Java probe. */
    public static void writeSdk(Path directory) throws IOException {
        visit(SDK, (name, file) -> install(Files.readAllBytes(file), directory.resolve(name), "rw-r--r--"));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JarOutputStream jar = new JarOutputStream(bytes)) {
            visit(PROBE, (name, file) -> {
                if (name.endsWith(".class") || name.equals("sdk/lib/libttcensus.so")) {
                    jar.putNextEntry(new JarEntry(PROBE + "/" + name));
                    Files.copy(file, jar);
                }
            });
        }
        install(bytes.toByteArray(), directory.resolve("java/ttcensus-probe.jar"), "rw-r--r--");
    }

    /** Writes the sample decode program and returns its path. */
    public static Path writeDemo(Path directory) throws IOException {
        return writeProgram(directory, "demo-decode");
    }

    /** Writes the simulated server and returns its path. */
    public static Path writeDemoServer(Path directory) throws IOException {
        return writeProgram(directory, "demo-server");
    }

    private static Path writeProgram(Path directory, String name) throws IOException {
        Path program = directory.resolve(name);
        try (InputStream bundled = Objects.requireNonNull(Bundle.class.getResourceAsStream(name))) {
            install(bundled.readAllBytes(), program, "rwxr-xr-x");
        }
        return program;
    }

    /** Installs by rename, because overwriting a library in place would crash a program that has it loaded. */
    private static void install(byte[] content, Path target, String mode) throws IOException {
        Path folder = Files.createDirectories(
                Objects.requireNonNull(target.toAbsolutePath().getParent()));
        Path temporary = Files.createTempFile(folder, ".new-", "");
        try {
            Files.write(temporary, content);
            Files.setPosixFilePermissions(temporary, PosixFilePermissions.fromString(mode));
            Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    private static void visit(String folder, Visitor visitor) throws IOException {
        Path location = Path.of(URI.create(
                Bundle.class.getProtectionDomain().getCodeSource().getLocation().toString()));
        try (FileSystem jar = Files.isDirectory(location) ? null : FileSystems.newFileSystem(location)) {
            Path top = jar == null ? location.resolve(folder) : jar.getPath(folder);
            try (Stream<Path> files = Files.walk(top)) {
                for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                    visitor.visit(top.relativize(file).toString(), file);
                }
            }
        }
    }
}
