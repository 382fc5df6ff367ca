package io.ttcensus.agent.source.attach;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.JsonIn;
import io.ttcensus.agent.io.TextFile;
import io.ttcensus.agent.source.attach.Spec.Value;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Reads a spec strictly: a misspelt key that was ignored could pass refusals off as clean descriptors. */
final class SpecReader {
    private static final int VERSION = 1;
    private static final int MOST_ARGUMENTS = 16;
    private static final int MOST_COPIES = 64;
    private static final long MOST_TILES = 0xFFFF_FFFFL;
    private static final String ARGUMENT = "argument";
    private static final String STRING_ARGUMENT = "stringArgument";

    private SpecReader() {}

    static Spec read(Path file) {
        try (TextFile text = TextFile.open(file, _ -> {})) {
            return spec(JsonIn.parse(text.from(0)));
        } catch (IOException e) {
            throw BadInputException.cannot("read " + file, e, "give --spec a JSON file, as in docs/guides/uprobes.md");
        } catch (JsonIn.Malformed e) {
            throw new BadInputException(file + " is not a spec: " + e.getMessage() + ". See docs/guides/uprobes.md");
        } catch (JsonIn.TooNew e) {
            throw new BadInputException(file + ": " + e.getMessage());
        }
    }

    private static Spec spec(JsonIn root) {
        if (!root.isPresent()) {
            throw new JsonIn.Malformed("it is empty");
        }
        root.optional("formatVersion").ifPresent(_ -> root.requireVersion(VERSION));
        allowOnly(root, "formatVersion", "comment", "families", "token", "returnsNormally");
        JsonIn families = root.at("families");
        if (families.items().isEmpty()) {
            throw families.wrong("a list of one or more families");
        }
        JsonIn promise = root.at("returnsNormally");
        if (promise.isPresent() && !promise.node().isBoolean()) {
            throw promise.wrong("true or false");
        }
        return new Spec(
                families.items().stream().map(SpecReader::family).toList(),
                symbols(root.at("token")),
                promise.isTrue());
    }

    private static Spec.Family family(JsonIn in) {
        allowOnly(in, "family", "submit", "success", "function", "tiles", "rearm", "copies", "device");
        return new Spec.Family(
                symbol(in.at("submit")),
                symbols(in.at("rearm")),
                success(in.at("success")),
                name(in.at("family")),
                name(in.at("function")),
                number(in.at("tiles"), 1, MOST_TILES),
                in.optional("copies")
                        .map(copies -> number(copies, 1, MOST_COPIES))
                        .orElse(new Value.Constant("1")),
                in.optional("device")
                        .map(device -> number(device, 0, Integer.MAX_VALUE))
                        .orElse(new Value.Constant("0")));
    }

    private static void allowOnly(JsonIn in, String... keys) {
        if (!in.node().isObject()) {
            throw in.wrong("an object");
        }
        for (String key : in.node().propertyNames()) {
            if (!List.of(keys).contains(key)) {
                throw new JsonIn.Malformed((in.place().isEmpty() ? "it" : in.place()) + " has the unknown key "
                        + BadInputException.quote(key) + " (the keys are " + String.join(", ", keys) + ")");
            }
        }
    }

    private static List<Spec.Symbol> symbols(JsonIn in) {
        return in.isPresent() && !in.node().isArray()
                ? List.of(symbol(in))
                : in.items().stream().map(SpecReader::symbol).toList();
    }

    private static Spec.Symbol symbol(JsonIn in) {
        String text = in.text();
        int colon = text.lastIndexOf(':');
        String name = text.substring(colon + 1);
        if (!name.matches("[^\\s()]+") || text.contains("::")) {
            throw in.wrong("a symbol as \"attach --list\" prints it, or FILE:SYMBOL");
        }
        return new Spec.Symbol(text.substring(0, Math.max(0, colon)), name, in.place());
    }

    private static Spec.Success success(JsonIn in) {
        JsonNode node = in.node();
        if (node.isBoolean()) {
            boolean expected = node.booleanValue();
            // Only the low byte of a C bool is defined.
            return result -> ((result & 0xFF) != 0) == expected;
        }
        if (node.canConvertToExactIntegral() && node.canConvertToInt()) {
            int expected = node.intValue();
            return result -> result == expected;
        }
        String choices =
                "the int or bool that submit returns for a completed descriptor, \"nonnegative\" or \"always\"";
        return switch (node.isString() ? node.stringValue() : "") {
            case "nonnegative" -> result -> result >= 0;
            case "always" -> _ -> true;
            default ->
                throw in.isPresent()
                        ? in.wrong(choices)
                        : new JsonIn.Malformed(in.place() + " is missing: give " + choices);
        };
    }

    private static Value name(JsonIn in) {
        if (in.node().isString() && !in.text().isBlank()) {
            return new Value.Constant(in.text());
        }
        if (!in.node().isObject() || in.node().size() != 1) {
            throw in.wrong("a name, {\"argument\": N} or {\"stringArgument\": N}");
        }
        allowOnly(in, ARGUMENT, STRING_ARGUMENT);
        return in.node().has(ARGUMENT)
                ? new Value.Argument(position(in.at(ARGUMENT)))
                : new Value.StringArgument(position(in.at(STRING_ARGUMENT)));
    }

    private static Value number(JsonIn in, long least, long most) {
        if (in.node().isObject()) {
            allowOnly(in, ARGUMENT);
            return new Value.Argument(position(in.at(ARGUMENT)));
        }
        if (!isWithin(in, least, most)) {
            throw in.wrong("a whole number from " + least + " to " + most + ", or {\"argument\": N}");
        }
        return new Value.Constant(Long.toString(in.count()));
    }

    private static int position(JsonIn in) {
        if (!isWithin(in, 1, MOST_ARGUMENTS)) {
            throw in.wrong("a position from 1, the first argument, to " + MOST_ARGUMENTS);
        }
        return (int) in.count();
    }

    private static boolean isWithin(JsonIn in, long least, long most) {
        return in.node().isNumber() && in.count() >= least && in.count() <= most;
    }
}
