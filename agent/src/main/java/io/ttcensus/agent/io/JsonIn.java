package io.ttcensus.agent.io;

import io.ttcensus.census.model.time.Elapsed;
import java.io.IOException;
import java.io.Reader;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** A place in a JSON document. Asking for what is not there throws a {@link Malformed} that names the place. */
public record JsonIn(JsonNode node, String place) {
    private static final long MOST_CHARS = 256L << 20;
    private static final BigDecimal MOST_SECONDS = BigDecimal.TEN.pow(24);
    private static final int MOST_DECIMALS = 400;

    /** The document is not what it should be. */
    public static final class Malformed extends RuntimeException {
        public Malformed(String message) {
            super(message);
        }
    }

    /** The document is of a version later than this release knows. */
    public static final class TooNew extends RuntimeException {
        TooNew(String message) {
            super(message);
        }
    }

    public static JsonIn parse(Reader text) throws IOException {
        JsonFactory factory = JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxDocumentLength(MOST_CHARS)
                        .build())
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .build();
        try {
            return new JsonIn(
                    JsonMapper.builder(factory)
                            .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                            .build()
                            .readTree(text),
                    "");
        } catch (JacksonIOException e) {
            throw e.getCause();
        } catch (StreamConstraintsException e) {
            throw new Malformed("it has over 256 MiB, or a value that is far too long or deep");
        } catch (JacksonException e) {
            throw new Malformed("its JSON is broken or cut off"
                    + (e.getLocation() == null
                            ? ""
                            : " at line " + e.getLocation().getLineNr()));
        } catch (NumberFormatException e) {
            throw new Malformed("it has a number that is out of range");
        }
    }

    public void requireVersion(int newestKnown) {
        long version = at("formatVersion").count();
        if (version > newestKnown) {
            throw new TooNew("its format is version " + version + " and this release reads up to version " + newestKnown
                    + ": upgrade ttcensus");
        }
        if (version == 0) {
            throw at("formatVersion").wrong("1 or more");
        }
    }

    public JsonIn at(String field) {
        if (isPresent() && !node.isObject()) {
            throw wrong("an object");
        }
        return new JsonIn(node.path(field), place.isEmpty() ? field : place + "." + field);
    }

    public boolean isPresent() {
        return !node.isMissingNode() && !node.isNull();
    }

    public Optional<JsonIn> optional(String field) {
        return Optional.of(at(field)).filter(JsonIn::isPresent);
    }

    /** None when the object is missing. */
    public List<String> fieldNames() {
        if (isPresent() && !node.isObject()) {
            throw wrong("an object");
        }
        return List.copyOf(node.propertyNames());
    }

    /** Refuses a field that nothing would read. */
    public void allowOnly(List<String> known) {
        fieldNames().stream().filter(name -> !known.contains(name)).findFirst().ifPresent(name -> {
            throw new Malformed(
                    at(name).place() + " is not supported: remove it. The keys there are " + String.join(", ", known));
        });
    }

    /** None when the array is missing. */
    public List<JsonIn> items() {
        if (isPresent() && !node.isArray()) {
            throw wrong("an array");
        }
        return IntStream.range(0, node.size())
                .mapToObj(i -> new JsonIn(node.get(i), place + "[" + i + "]"))
                .toList();
    }

    public List<String> texts() {
        return items().stream().map(JsonIn::text).toList();
    }

    public String text() {
        if (!node.isString()) {
            throw wrong("text");
        }
        return node.stringValue();
    }

    public boolean isTrue() {
        return node.isBoolean() && node.booleanValue();
    }

    public long count() {
        BigDecimal number = number();
        if (number.stripTrailingZeros().scale() > 0 || number.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0) {
            throw wrong("a whole number");
        }
        return number.longValue();
    }

    public long countOrZero() {
        return isPresent() ? count() : 0;
    }

    public Elapsed time() {
        return Elapsed.ofSeconds(number());
    }

    public Elapsed timeOrZero() {
        return isPresent() ? time() : Elapsed.ZERO;
    }

    public double realOrZero() {
        if (isPresent()
                && !(node.isNumber() && Double.isFinite(node.numberValue().doubleValue()))) {
            throw wrong("a number");
        }
        return isPresent() ? node.numberValue().doubleValue() : 0;
    }

    public Instant instant() {
        try {
            return Instant.parse(text());
        } catch (DateTimeException e) {
            throw wrong("a time such as 2026-01-31T12:00:00Z");
        }
    }

    public <E extends Enum<E>> E oneOf(Class<E> type) {
        return Arrays.stream(type.getEnumConstants())
                .filter(constant -> constant.name().equalsIgnoreCase(text()))
                .findFirst()
                .orElseThrow(() -> wrong(
                        "one of " + Arrays.toString(type.getEnumConstants()).toLowerCase(Locale.ROOT)));
    }

    public Malformed wrong(String expected) {
        return new Malformed((place.isEmpty() ? "it" : place) + (isPresent() ? " is not " + expected : " is missing"));
    }

    private BigDecimal number() {
        if (!node.isNumber() || node.decimalValue().signum() < 0) {
            throw wrong("a number of 0 or more");
        }
        BigDecimal number = node.decimalValue();
        if (number.compareTo(MOST_SECONDS) > 0 || Math.abs((long) number.scale()) > MOST_DECIMALS) {
            throw wrong("of a believable size");
        }
        return number;
    }
}
