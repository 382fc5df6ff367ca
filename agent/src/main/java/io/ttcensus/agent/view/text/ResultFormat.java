package io.ttcensus.agent.view.text;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.ttcensus.agent.io.Json;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** The formats that a comparison or a check can be written in. */
public enum ResultFormat {
    TABLE,
    JSON,
    MARKDOWN;

    /** A result that can be shown in each of them. */
    public interface Result {
        List<Block> blocks();

        /** A record for Jackson to write. */
        Object json();
    }

    record Document(int formatVersion, @JsonUnwrapped Object result) {}

    public void write(Result result, Writer out) throws IOException {
        switch (this) {
            case TABLE -> out.write(PlainText.of(result.blocks()));
            case MARKDOWN -> out.write(Markdown.of(result.blocks()));
            case JSON -> Json.write(new Document(1, result.json()), true, out);
        }
    }
}
