package io.ttcensus.bindings.posix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A program's environment, kept as bytes: an entry may have any name, and a value that is not valid text. */
public final class Environment {
    /** How Java decoded its own arguments and file names. */
    static final Charset TEXT = Charset.forName(System.getProperty("native.encoding"));

    /** Each character stands for one byte. */
    private final List<String> entries = new ArrayList<>();

    /** From entries that each end with a zero byte, as in /proc/PID/environ. */
    public static Environment parse(byte[] block) {
        Environment environment = new Environment();
        environment.entries.addAll(List.of(new String(block, ISO_8859_1).split("\0", -1)));
        environment.entries.removeLast();
        return environment;
    }

    public static Environment of(Map<String, String> variables) {
        Environment environment = new Environment();
        variables.forEach(environment::set);
        return environment;
    }

    /** The variables as text, in which bytes that are not valid are replaced. */
    public Map<String, String> toMap() {
        Map<String, String> variables = new LinkedHashMap<>();
        entries().stream()
                .map(entry -> new String(entry, TEXT).split("=", 2))
                .filter(parts -> parts.length == 2)
                .forEach(parts -> variables.putIfAbsent(parts[0], parts[1]));
        return variables;
    }

    public void set(String name, String value) {
        setList(name, "", encode(value));
    }

    /** Adds an element at the start of a variable that holds a list. */
    public void prepend(String name, String separator, String element) {
        setList(name, separator, encode(element), encodedValue(name));
    }

    /** Adds an element at the end of a variable that holds a list. */
    public void append(String name, String separator, String element) {
        setList(name, separator, encodedValue(name), encode(element));
    }

    List<byte[]> entries() {
        return entries.stream().map(entry -> entry.getBytes(ISO_8859_1)).toList();
    }

    /** Empty parts are left out, since in a search path one would mean the working folder. */
    private void setList(String name, String separator, String... parts) {
        String start = encode(name) + "=";
        entries.removeIf(entry -> entry.startsWith(start));
        entries.add(start + Stream.of(parts).filter(part -> !part.isEmpty()).collect(Collectors.joining(separator)));
    }

    private String encodedValue(String name) {
        String start = encode(name) + "=";
        return entries.stream()
                .filter(entry -> entry.startsWith(start))
                .findFirst()
                .orElse(start)
                .substring(start.length());
    }

    private static String encode(String text) {
        return new String(text.getBytes(TEXT), ISO_8859_1);
    }
}
