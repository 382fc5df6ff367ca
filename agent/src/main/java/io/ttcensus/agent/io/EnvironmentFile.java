package io.ttcensus.agent.io;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The syntax of systemd's {@code EnvironmentFile}. As there, a line that assigns nothing is ignored, and nothing is expanded. */
public final class EnvironmentFile {
    private static final String QUOTED = "[ \\t]*+(?:'([^']*+)'?|\"((?:[^\"\\\\]++|\\\\.)*+)\"?)";

    /** Quotes count only at the start of a value, or after another quoted part. */
    private static final Pattern ASSIGNMENT = Pattern.compile(
            "^[ \\t]*+(?<name>[A-Za-z_]\\w*+)[ \\t]*+=(?<quoted>(?:" + QUOTED
                    + ")*+)[ \\t]*+(?<rest>(?:[^\\\\\\r\\n]++|\\\\.)*+)",
            Pattern.MULTILINE | Pattern.DOTALL);

    private static final Pattern PART = Pattern.compile(QUOTED, Pattern.DOTALL);

    private EnvironmentFile() {}

    /** The last assignment of a name wins. */
    public static Map<String, String> parse(String text) {
        Map<String, String> variables = new HashMap<>();
        ASSIGNMENT
                .matcher(text)
                .results()
                .forEach(line -> variables.put(
                        line.group("name"),
                        PART.matcher(line.group("quoted")).replaceAll(part -> Matcher.quoteReplacement(unquote(part)))
                                + unescape(line.group("rest").stripTrailing(), ".")));
        return variables;
    }

    private static String unquote(MatchResult part) {
        return Objects.requireNonNullElseGet(part.group(1), () -> unescape(part.group(2), "[\"\\\\`$]"));
    }

    /** A backslash also joins two lines. */
    private static String unescape(String text, String escapable) {
        return text.replaceAll("\\\\(?:[\\r\\n]|(" + escapable + "))", "$1");
    }
}
