package io.ttcensus.agent.faults;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.nio.file.Path;
import java.util.List;

/** A tmpfs in the mount namespace of a shell, so that it needs no root and ends with that shell. */
final class SmallFileSystem implements AutoCloseable {
    private static final List<String> SHELL = List.of("unshare", "--map-root-user", "--mount", "bash", "-e");
    private static final String MOUNT = "mount -t tmpfs -o size=$SIZE none \"$AT\"\n";

    private final Command.Running shell;
    private final Path mountPoint;

    SmallFileSystem(Path mountPoint) {
        this(mountPoint, "256k");
    }

    SmallFileSystem(Path mountPoint, String size) {
        assumeTrue(
                Command.of(SHELL, "-c", MOUNT)
                                .env("AT", mountPoint)
                                .env("SIZE", size)
                                .run()
                                .status()
                        == 0,
                "this user may not mount a tmpfs");
        this.mountPoint = mountPoint;
        shell = Command.of(SHELL).env("AT", mountPoint).env("SIZE", size).start();
        Script.tell(shell, "say() { echo \"$1\"; }\n" + MOUNT);
    }

    /** As processes outside the namespace reach it. */
    Path path() {
        return Path.of("/proc/" + shell.process().pid() + "/root" + mountPoint);
    }

    /** The words that run a command inside the namespace. SQLite resolves links itself, so it cannot use {@link #path()}. */
    String[] launcher() {
        return new String[] {
            "nsenter", "--target=" + shell.process().pid(), "--user", "--mount", "--preserve-credentials"
        };
    }

    void fill() {
        Script.tell(shell, "! cat /dev/zero >\"$AT/.filler\"\n");
    }

    void free() {
        Script.tell(shell, "rm \"$AT/.filler\"\n");
    }

    void remount(String option) {
        Script.tell(shell, "mount -t tmpfs -o remount," + option + " none \"$AT\"\n");
    }

    @Override
    public void close() {
        shell.close();
    }
}
