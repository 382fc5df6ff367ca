package io.ttcensus.agent.source.attach;

import static com.fasterxml.jackson.annotation.JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY;

import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.BadJsonException;
import io.ttcensus.agent.io.Json;
import io.ttcensus.agent.io.TextFile;
import io.ttcensus.agent.source.attach.Spec.Value;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Reads a spec strictly: ignoring a misspelt key could count refused descriptors as clean. */
public final class SpecReader {
    private static final int VERSION = 1;
    private static final int MAX_ARGUMENTS = 16;
    private static final int MAX_COPIES = 64;
    private static final long MAX_TILES = 0xFFFF_FFFFL;
    private static final String ARGUMENT = "argument";
    private static final String STRING_ARGUMENT = "stringArgument";
    /** The property that collects unknown keys. It has a name that no spec uses, since Jackson treats it as known. */
    private static final String NO_KEY = "\0";

    private SpecReader() {}

    record Document(
            Optional<Version> formatVersion,
            Optional<JsonNode> comment,
            List<Family> families,
            @JsonFormat(with = ACCEPT_SINGLE_VALUE_AS_ARRAY) List<String> token,
            Optional<Boolean> tokenAfterWait,
            @JsonFormat(with = ACCEPT_SINGLE_VALUE_AS_ARRAY) List<String> untimedWait,
            Optional<Boolean> returnsNormally,
            @JsonAnySetter @JsonProperty(NO_KEY) Map<String, JsonNode> unknown) {}

    /** It is checked as it is read, before any key whose shape a later version may have changed. */
    record Version(Optional<Long> number) {
        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        Version {
            number.ifPresent(given -> BadJsonException.requireVersion(given, VERSION));
        }
    }

    /** Every key is optional here, so that a misspelt key is reported as unknown and not as missing. */
    record Family(
            Optional<JsonNode> family,
            Optional<String> submit,
            Optional<JsonNode> success,
            Optional<JsonNode> function,
            Optional<JsonNode> tiles,
            @JsonFormat(with = ACCEPT_SINGLE_VALUE_AS_ARRAY) List<String> rearm,
            Optional<JsonNode> copies,
            Optional<JsonNode> device,
            @JsonAnySetter @JsonProperty(NO_KEY) Map<String, JsonNode> unknown) {}

    public static Spec read(Path file) {
        try (TextFile text = TextFile.open(file, _ -> {})) {
            if (text.head().isEmpty()) {
                throw new BadJsonException("it is empty");
            }
            if (!text.fitsInHead()) {
                throw new BadJsonException("it is too large, at 256 KiB or more");
            }
            return spec(Json.read(text.from(0), Document.class));
        } catch (IOException e) {
            throw BadInputException.cannot("read " + file, e, "give --spec a JSON file, as in docs/guides/uprobes.md");
        } catch (BadJsonException e) {
            throw new BadInputException(
                    e.isTooNew()
                            ? file + ": " + e.getMessage()
                            : file + " is not a spec: " + e.getMessage() + ". See docs/guides/uprobes.md");
        }
    }

    private static Spec spec(Document in) {
        allowOnly("", in.unknown().keySet(), keysOf(Document.class));
        boolean hasWaits = !in.untimedWait().isEmpty();
        if (hasWaits && in.token().isEmpty()) {
            throw BadJsonException.at("token", "is missing, and untimedWait needs it");
        }
        if (in.families().isEmpty() && !hasWaits) {
            throw BadJsonException.isNot("families", "a list of one or more families");
        }
        return new Spec(
                IntStream.range(0, in.families().size())
                        .mapToObj(
                                i -> family("families[" + i + "]", in.families().get(i)))
                        .toList(),
                symbols("token", in.token()),
                symbols("untimedWait", in.untimedWait()),
                hasWaits || in.tokenAfterWait().orElse(false),
                in.returnsNormally().orElse(false));
    }

    private static Spec.Family family(String place, Family in) {
        allowOnly(place, in.unknown().keySet(), keysOf(Family.class));
        return new Spec.Family(
                symbol(place + ".submit", required(place + ".submit", in.submit())),
                symbols(place + ".rearm", in.rearm()),
                success(place + ".success", given(in.success())),
                name(place + ".family", given(in.family())),
                name(place + ".function", given(in.function())),
                tiles(place + ".tiles", required(place + ".tiles", given(in.tiles()))),
                given(in.copies())
                        .map(copies -> number(place + ".copies", copies, 1, MAX_COPIES))
                        .orElse(new Value.Constant("1")),
                given(in.device())
                        .map(device -> number(place + ".device", device, 0, Integer.MAX_VALUE))
                        .orElse(new Value.Constant("0")));
    }

    /** Jackson gives a key that is missing as a node for null. */
    private static Optional<JsonNode> given(Optional<JsonNode> value) {
        return value.filter(node -> !node.isNull());
    }

    private static <T> T required(String place, Optional<T> value) {
        return value.orElseThrow(() -> BadJsonException.at(place, "is missing"));
    }

    private static String[] keysOf(Class<? extends Record> type) {
        return Arrays.stream(type.getRecordComponents())
                .map(RecordComponent::getName)
                .filter(name -> !name.equals("unknown"))
                .toArray(String[]::new);
    }

    private static void allowOnly(String place, Collection<String> given, String... keys) {
        for (String key : given) {
            if (!List.of(keys).contains(key)) {
                throw BadJsonException.at(
                        place,
                        "has the unknown key " + BadInputException.quote(key) + " (the keys are "
                                + String.join(", ", keys) + ")");
            }
        }
    }

    private static List<Spec.Symbol> symbols(String place, List<String> texts) {
        return IntStream.range(0, texts.size())
                .mapToObj(i -> symbol(texts.size() == 1 ? place : place + "[" + i + "]", texts.get(i)))
                .toList();
    }

    private static Spec.Symbol symbol(String place, String text) {
        int colon = text.lastIndexOf(':');
        String name = text.substring(colon + 1);
        if (!name.matches("[^\\s()]+") || text.contains("::")) {
            throw BadJsonException.isNot(place, "a symbol as \"attach --list\" prints it, or FILE:SYMBOL");
        }
        return new Spec.Symbol(text.substring(0, Math.max(0, colon)), name, place);
    }

    private static IntPredicate success(String place, Optional<JsonNode> value) {
        String choices =
                "the int or bool that submit returns for a completed descriptor, \"nonnegative\" or \"always\"";
        JsonNode node = value.orElseThrow(() -> BadJsonException.at(place, "is missing: give " + choices));
        if (node.isBoolean()) {
            boolean expected = node.booleanValue();
            // Only the low byte of a C bool is defined.
            return result -> ((result & 0xFF) != 0) == expected;
        }
        if (isWithin(node, Integer.MIN_VALUE, Integer.MAX_VALUE)) {
            int expected = node.intValue();
            return result -> result == expected;
        }
        return switch (node.isString() ? node.stringValue() : "") {
            case "nonnegative" -> result -> result >= 0;
            case "always" -> _ -> true;
            default -> throw BadJsonException.isNot(place, choices);
        };
    }

    private static Value name(String place, Optional<JsonNode> value) {
        JsonNode node = required(place, value);
        if (node.isString() && !node.stringValue().isBlank()) {
            return new Value.Constant(node.stringValue());
        }
        if (!node.isObject() || node.size() != 1) {
            throw BadJsonException.isNot(place, "a name, {\"argument\": N} or {\"stringArgument\": N}");
        }
        allowOnly(place, node.propertyNames(), ARGUMENT, STRING_ARGUMENT);
        return node.has(ARGUMENT)
                ? new Value.Argument(position(place, node, ARGUMENT))
                : new Value.StringArgument(position(place, node, STRING_ARGUMENT));
    }

    private static Value tiles(String place, JsonNode node) {
        return "unknown".equals(node.stringValue(null))
                ? new Value.Constant(Long.toString(Subject.UNKNOWN_TILES))
                : number(place, node, 1, MAX_TILES);
    }

    private static Value number(String place, JsonNode node, long min, long max) {
        if (node.isObject()) {
            allowOnly(place, node.propertyNames(), ARGUMENT);
            return new Value.Argument(position(place, node, ARGUMENT));
        }
        if (!isWithin(node, min, max)) {
            throw BadJsonException.isNot(place, "a whole number from " + min + " to " + max + ", or {\"argument\": N}");
        }
        return new Value.Constant(Long.toString(node.longValue()));
    }

    private static int position(String place, JsonNode object, String key) {
        if (!isWithin(object.path(key), 1, MAX_ARGUMENTS)) {
            throw BadJsonException.isNot(
                    place + "." + key, "a position from 1, the first argument, to " + MAX_ARGUMENTS);
        }
        return object.path(key).intValue();
    }

    private static boolean isWithin(JsonNode node, long min, long max) {
        return node.canConvertToExactIntegral()
                && node.canConvertToLong()
                && node.longValue() >= min
                && node.longValue() <= max;
    }
}
