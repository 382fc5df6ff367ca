package io.ttcensus.agent.cli.doctor;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.OptionalFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;

/** Whether the segment folder and the state folder can be used, or made. */
final class FolderCheck {
    private static final int MODE_BITS = 01777;
    private static final int EVERYONE_WRITES = 0777;

    private FolderCheck() {}

    static Finding segments(Path folder) {
        return examine(folder, "--dir", FolderCheck::mode);
    }

    static Finding state(Path folder, Path segments) {
        if (folder.toAbsolutePath().normalize().equals(segments.toAbsolutePath().normalize())) {
            return Finding.failure("--state-dir is the same folder as --dir", "leave it out, or choose another");
        }
        return examine(folder, "--state-dir", _ -> Finding.ok(folder + " can be written to"));
    }

    private static Finding examine(Path folder, String option, Function<Path, Finding> ifUsable) {
        Path nearest = OptionalFiles.nearestExisting(folder);
        if (!Files.isDirectory(nearest)) {
            return Finding.failure(nearest + " is not a folder", "remove it, or choose another " + option);
        }
        if (!Files.isWritable(nearest) || !Files.isExecutable(nearest)) {
            return Finding.failure(
                    "This user cannot write to " + nearest, "fix its mode or its mount, or choose another " + option);
        }
        return Files.exists(folder) ? ifUsable.apply(folder) : Finding.ok(folder + " will be made at first use");
    }

    private static Finding mode(Path folder) {
        int mode;
        try {
            mode = (int) Files.getAttribute(folder, "unix:mode") & MODE_BITS;
        } catch (IOException e) {
            return Finding.failure(
                    folder + " cannot be examined (" + BadInputException.reason(e) + ")", "choose another --dir");
        }
        String detail = folder + " has mode " + Integer.toOctalString(mode);
        if (mode == MODE_BITS) {
            return Finding.ok(detail);
        }
        return Finding.warning(
                detail
                        + (mode == EVERYONE_WRITES
                                ? ", so any user can remove another's segment"
                                : ", so not every user's decode can record"),
                "run \"chmod 1777 " + folder + "\"");
    }
}
