package io.ttcensus.agent.cli;

import io.ttcensus.agent.io.AtomicFile;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.source.profile.ProfileFolder;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The file of --output, if one was given. Without one, results go to stdout. */
record OutputFile(Optional<Path> path) {
    private static final int BUFFER_BYTES = 1 << 20;

    /** Fails now if it could not be written later. */
    void checkWritable() {
        try {
            if (path.isPresent()) {
                AtomicFile.checkWritable(path.get());
            }
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    /** Refuses a file that is the same as {@code input}. {@code what} describes that, such as "the source". */
    void checkIsNot(Path input, String what) {
        try {
            if (path.filter(Files::isRegularFile).isPresent()
                    && Files.exists(input)
                    && Files.isSameFile(path.get(), input)) {
                throw new BadInputException("--output would overwrite " + what + ", " + input + ": name another file");
            }
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    /** Likewise for every file that is read for this source. */
    void checkIsNotSource(String source, String what) {
        if (path.isPresent()) {
            ProfileFolder.resolve(Path.of(source)).files().forEach(file -> checkIsNot(file, what));
        }
    }

    void write(Console.Text text, Console console) {
        try {
            if (path.isPresent()) {
                save(path.get(), text);
            } else {
                console.print(text);
            }
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    /** Writes the whole text or nothing. */
    static void save(Path target, Console.Text text) throws IOException {
        AtomicFile.save(target, channel -> {
            PrintWriter out = new PrintWriter(
                    new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER_BYTES),
                    false,
                    StandardCharsets.UTF_8);
            text.writeTo(out);
            if (out.checkError()) {
                throw new IOException("a write failed, as on a full disk");
            }
        });
    }

    BadInputException cannotWrite(IOException cause) {
        return BadInputException.cannot("write " + path.orElseThrow(), cause, "choose another --output");
    }
}
