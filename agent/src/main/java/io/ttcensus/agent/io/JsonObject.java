package io.ttcensus.agent.io;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A JSON object that is written and never read back, so that it needs no record of its own. Its fields keep their order,
 * and a value that is not known is left out.
 */
public final class JsonObject {
    private static final Json.Unknown UNKNOWN = new Json.Unknown();

    @JsonAnyGetter
    private final Map<String, Object> fields = new LinkedHashMap<>();

    public JsonObject with(String name, Object value) {
        if (!UNKNOWN.equals(value)) {
            fields.put(name, value);
        }
        return this;
    }

    public JsonObject withFieldsOf(JsonObject other) {
        fields.putAll(other.fields);
        return this;
    }
}
