package io.ttcensus.agent.rig;

import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** A file that stands in for the kernel's count of a thread's wait for a CPU. */
public final class PlantedCpuWait {
    private final Path file;
    private long nanos;

    public PlantedCpuWait(Path folder) throws IOException {
        file = Files.createTempFile(folder, "schedstat", "");
        add(0);
    }

    public Path file() {
        return file;
    }

    /** A script whose probe reads this file. */
    public Command.Running startScript(Path segments) {
        return Script.PLAIN.start(segments, "TTCENSUS_SCHEDSTAT=" + file);
    }

    /** The probe takes no more of it than the time since its last reading. */
    public void add(double seconds) throws IOException {
        nanos += Math.round(seconds * 1e9);
        Path next = Files.writeString(Path.of(file + ".next"), "1 " + nanos + " 1\n");
        Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
