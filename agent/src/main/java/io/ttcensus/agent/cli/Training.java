package io.ttcensus.agent.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs several commands in one JVM, which records what they use for a package's ahead-of-time cache. */
public final class Training {
    private Training() {}

    /** The argument is a file with a command on each line, whose words are separated by spaces. */
    public static void main(String[] arguments) throws IOException {
        for (String line : Files.readAllLines(Path.of(arguments[0]))) {
            if (Main.run(Console.system(), line.split(" ", -1)) != 0) {
                System.exit(Main.BAD_INPUT);
            }
        }
        System.exit(0);
    }
}
