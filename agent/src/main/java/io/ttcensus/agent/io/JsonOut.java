package io.ttcensus.agent.io;

import io.ttcensus.census.model.time.Elapsed;
import java.io.ByteArrayOutputStream;
import java.util.Collection;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;

/** Writes one JSON object's fields, nested by lambdas. */
public final class JsonOut {
    private static final JsonFactory FACTORY = new JsonFactory();

    private final JsonGenerator generator;

    private JsonOut(JsonGenerator generator) {
        this.generator = generator;
    }

    /** A whole document, ending in a line break. */
    public static byte[] document(boolean indented, Consumer<JsonOut> fields) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        ObjectWriteContext context = new ObjectWriteContext.Base() {
            @Override
            public @Nullable PrettyPrinter getPrettyPrinter() {
                Separators separators =
                        Separators.createDefaultInstance().withObjectNameValueSpacing(Separators.Spacing.AFTER);
                return indented ? new DefaultPrettyPrinter(separators) : null;
            }
        };
        try (JsonGenerator generator = FACTORY.createGenerator(context, bytes)) {
            generator.writeStartObject();
            fields.accept(new JsonOut(generator));
            generator.writeEndObject().writeRaw('\n');
        }
        return bytes.toByteArray();
    }

    public JsonOut put(String name, String value) {
        generator.writeStringProperty(name, value);
        return this;
    }

    public JsonOut put(String name, boolean value) {
        generator.writeBooleanProperty(name, value);
        return this;
    }

    public JsonOut put(String name, long value) {
        generator.writeNumberProperty(name, value);
        return this;
    }

    /** A number that is not finite is left out, since JSON has none. */
    public JsonOut put(String name, double value) {
        if (Double.isFinite(value)) {
            generator.writeNumberProperty(name, value);
        }
        return this;
    }

    public JsonOut put(String name, OptionalDouble value) {
        return put(name, value.orElse(Double.NaN));
    }

    /** In seconds, with every digit, so that reading it back loses nothing. */
    public JsonOut put(String name, Elapsed value) {
        generator.writeName(name).writeNumber(value.plainSeconds());
        return this;
    }

    public JsonOut put(String name, Collection<String> values) {
        generator.writeArrayPropertyStart(name);
        values.forEach(generator::writeString);
        generator.writeEndArray();
        return this;
    }

    public JsonOut object(String name, Runnable fields) {
        generator.writeObjectPropertyStart(name);
        fields.run();
        generator.writeEndObject();
        return this;
    }

    /** An array with one object for each item. */
    public <T> JsonOut objects(String name, Iterable<T> items, Consumer<T> fields) {
        generator.writeArrayPropertyStart(name);
        for (T item : items) {
            generator.writeStartObject();
            fields.accept(item);
            generator.writeEndObject();
        }
        generator.writeEndArray();
        return this;
    }
}
