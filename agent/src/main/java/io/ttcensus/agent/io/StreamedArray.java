package io.ttcensus.agent.io;

import java.util.function.Consumer;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JacksonSerializable;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.jsontype.TypeSerializer;

/** A JSON array whose items are written as {@code source} produces them. */
public record StreamedArray<T>(Consumer<Consumer<T>> source) implements JacksonSerializable {
    @Override
    public void serialize(JsonGenerator out, SerializationContext context) {
        out.writeStartArray();
        source.accept(item -> context.writeValue(out, item));
        out.writeEndArray();
    }

    @Override
    public void serializeWithType(JsonGenerator out, SerializationContext context, TypeSerializer types) {
        serialize(out, context);
    }
}
