package io.ttcensus.agent.io;

import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.exc.InvalidNullException;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;

/** A JSON or YAML document is invalid. The message gives the field's path, but never its value, which could be a secret. */
public final class BadJsonException extends RuntimeException {
    private final String place;
    private final String fault;
    private final boolean tooNew;

    public BadJsonException(String message) {
        this("", "", false, message);
    }

    private BadJsonException(String place, String fault, boolean tooNew, String message) {
        super(message);
        this.place = place;
        this.fault = fault;
        this.tooNew = tooNew;
    }

    /** For a record's constructor to throw. The record's path is prepended to {@code field}, which may be empty. */
    public static BadJsonException at(String field, String fault) {
        return new BadJsonException(field, fault, false, (field.isEmpty() ? "it" : field) + " " + fault);
    }

    public static BadJsonException isNot(String field, String expected) {
        return at(field, "is not " + expected);
    }

    public static void requireVersion(long version, int newestKnown) {
        if (version > newestKnown) {
            throw new BadJsonException(
                    "",
                    "",
                    true,
                    "its format is version " + version + " and this release reads up to version " + newestKnown
                            + ": upgrade ttcensus");
        }
        if (version < 1) {
            throw isNot("", "1 or more");
        }
    }

    /** Whether the only known problem is that a later release wrote the document. */
    public boolean isTooNew() {
        return tooNew;
    }

    public static BadJsonException of(JacksonException failure) {
        String path = failure.getPath().stream()
                .map(step ->
                        step.getPropertyName() == null ? "[" + step.getIndex() + "]" : "." + step.getPropertyName())
                .collect(Collectors.joining());
        if (failure.getCause() instanceof BadInputException refusal) {
            throw refusal;
        }
        if (failure.getCause() instanceof BadJsonException own) {
            // An exception that is not about a field already has a complete message.
            return own.fault.isEmpty() ? own : at(trimmed(path + "." + own.place), own.fault);
        }
        return switch (failure) {
            case StreamConstraintsException _ ->
                new BadJsonException("it has over 256 MiB, or a value that is far too long or deep");
            case UnrecognizedPropertyException unknown ->
                at(trimmed(path), "is not supported: remove it. The keys there are " + unknown.getKnownPropertyIds());
            case InvalidNullException _ -> at(trimmed(path), "is missing");
            case MismatchedInputException mismatch
            when !mismatch.getOriginalMessage().startsWith("Trailing") -> at(trimmed(path), faultOf(mismatch));
            case DatabindException _ when !path.isEmpty() -> isNot(trimmed(path), "of a possible size");
            default ->
                new BadJsonException("its JSON is broken or cut off"
                        + (failure.getLocation() == null
                                ? ""
                                : " at line " + failure.getLocation().getLineNr()));
        };
    }

    private static String trimmed(String path) {
        return path.replaceAll("^\\.+|\\.+$", "");
    }

    private static String faultOf(MismatchedInputException mismatch) {
        Class<?> type = mismatch.getTargetType();
        if (type == null || mismatch.getOriginalMessage().matches("(?s)(Missing|Null value|No content).*")) {
            return "is missing";
        }
        if (type.isEnum()) {
            return "is not one of " + Arrays.toString(type.getEnumConstants()).toLowerCase(Locale.ROOT);
        }
        return "is not "
                + switch (type.getSimpleName()) {
                    case "String" -> "text";
                    case "Boolean", "boolean" -> "true or false";
                    case "Double", "double", "OptionalDouble" -> "a number";
                    case "Instant" -> "a time such as 2026-01-31T12:00:00Z";
                    default -> Collection.class.isAssignableFrom(type) ? "an array" : "an object";
                };
    }
}
