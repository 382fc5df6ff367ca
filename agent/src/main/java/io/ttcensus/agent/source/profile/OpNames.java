package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.census.model.text.Names;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Derives an op's family and function from its OP CODE and ATTRIBUTES. */
final class OpNames {
    private static final String MARKER = "OpType::";
    private static final int MAX_WRAPPERS = 4;
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{Nd}_]+");
    private static final List<String> SUFFIXES = List.of("DeviceOperation", "Operation", "Op");
    private static final List<String> SIZED_BY_OUTPUT = List.of("Embedding", "Binary", "Conv", "GridSample");
    private static final Pattern TRANSPOSED = Pattern.compile("'transpose_a'\\s*:\\s*'(?i:true|1)'");

    private static final Pattern WRAPPED =
            Pattern.compile("(?:\\w*Adapter|(?:OldInfra)?DeviceOperation)\\s*<\\s*(.+?)\\s*>");
    private static final Pattern NAMESPACE = Pattern.compile("(?:\\b\\w++|\\(anonymous namespace\\))?::");
    private static final Pattern KERNEL_FILE =
            Pattern.compile("(?<![\\w.-])([\\w.-]+)\\.(?:cpp|cc|c)['\"]?\\s*(?:[;,\\]]|$)");
    private static final Pattern IDENTIFIER = Pattern.compile("'identifier'\\s*:\\s*'([^']+)'");

    private OpNames() {}

    /** The op code without its C++ wrappers and its suffix, which differ between tt-metal's versions. */
    static String family(String given) {
        String opCode = given.contains("::") ? NAMESPACE.matcher(given).replaceAll("") : given;
        for (int depth = 0; depth < MAX_WRAPPERS && opCode.endsWith(">"); depth++) {
            Matcher wrapped = WRAPPED.matcher(opCode);
            opCode = wrapped.matches() ? wrapped.group(1) : opCode;
        }
        for (String suffix : SUFFIXES) {
            if (opCode.endsWith(suffix) && opCode.length() > suffix.length()) {
                return opCode.substring(0, opCode.length() - suffix.length());
            }
        }
        return opCode;
    }

    /** Refuses a name whose letter case was changed, which would silently put ops in the wrong rows. */
    static String checked(String family, Column column, Cells cells) {
        if (family.isEmpty() || family.endsWith("DEVICEOPERATION") || family.endsWith("deviceoperation")) {
            throw cells.refusal(column.title + " " + BadInputException.quote(family)
                    + " is empty or has lost its letter case: pass the profile as the profiler wrote it");
        }
        return family;
    }

    /** Every {@code …OpType::NAME} in order, with the unary ones last: {@code add+relu}. */
    static String function(String attributes) {
        List<String> names = new ArrayList<>();
        int others = 0;
        Matcher type = WORD.matcher(attributes);
        // Searching with indexOf is faster than with the pattern, and most of a profile's text is attributes.
        for (int at = attributes.indexOf(MARKER); at >= 0; at = attributes.indexOf(MARKER, at + 1)) {
            if (type.region(at + MARKER.length(), attributes.length()).lookingAt()) {
                boolean unary = attributes.startsWith("Unary", at - "Unary".length());
                names.add(unary ? names.size() : others++, type.group().toLowerCase(Locale.ROOT));
            }
        }
        // A matmul lists its activation once as the user gave it, and again in its program config.
        boolean listedTwice = names.size() > 1 && attributes.contains("user_fused_activation");
        return names.isEmpty() ? Names.NONE : String.join("+", listedTwice ? new LinkedHashSet<>(names) : names);
    }

    /** Whether it runs kernels that the user wrote, so that its name does not say what it does. */
    static boolean isCustom(String family) {
        return family.equals("GenericOp") || family.equals("Generic");
    }

    /** The names of the files in a list of kernels, without their folders, which differ between checkouts. */
    static Optional<String> kernels(String sources) {
        return KERNEL_FILE
                .matcher(sources)
                .results()
                .map(file -> file.group(1))
                .distinct()
                .sorted()
                .reduce((one, other) -> one + "+" + other);
    }

    /** tt-train marks a point with ops that do nothing. Returns the name of that point. */
    static Optional<String> marker(String family, String attributes) {
        if (!family.equals("ProfilerNoop")) {
            return Optional.empty();
        }
        Matcher identifier = IDENTIFIER.matcher(attributes);
        return Optional.of(identifier.find() ? identifier.group(1) : family);
    }

    static boolean isOfDecode(String family) {
        return family.contains("Decode") || family.contains("UpdateCache");
    }

    static boolean isOfPrefill(String family) {
        return family.matches("SDPA|ScaledDotProductAttention|.*FillCache");
    }

    static boolean isSizedByOutput(String family) {
        return family.endsWith("Slice")
                || family.endsWith("Concat")
                || SIZED_BY_OUTPUT.stream().anyMatch(family::contains);
    }

    static boolean isFirstInputTransposed(String attributes) {
        return attributes.contains("'transpose_a'")
                && TRANSPOSED.matcher(attributes).find();
    }

    /** The kind of memory, without the prefix that gives the chip's number. */
    static String memory(String text) {
        return text.replaceFirst("(?i)^DEV_\\d+_", "");
    }
}
