package io.ttcensus.agent.io;

import java.io.IOException;
import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** Something that the user gave is wrong. The message is one line that names the input, the cause and the remedy. */
public final class BadInputException extends RuntimeException {
    public BadInputException(String message) {
        super(message);
    }

    /** For example {@code cannot("read ops.csv", e, "check the path")}. */
    public static BadInputException cannot(String action, IOException cause, String remedy) {
        return new BadInputException("cannot " + action + " (" + reason(cause) + "): " + remedy);
    }

    /** The cause in a few words. Java's own message is often only the path. */
    public static String reason(IOException cause) {
        return switch (cause) {
            case NoSuchFileException _ -> "no such file or folder";
            case AccessDeniedException _ -> "permission denied";
            case FileAlreadyExistsException _, NotDirectoryException _ -> "a file is where a folder should be";
            case UnknownHostException _ -> "unknown host";
            case FileSystemException failure when failure.getReason() != null -> failure.getReason();
            default -> String.valueOf(cause.getMessage()).replaceFirst(".*Exception: ", "");
        };
    }

    /** A piece of the user's text, short enough for a message. */
    public static String quote(String text) {
        return "\"" + (text.length() > 40 ? text.substring(0, 40) + "…" : text) + "\"";
    }
}
