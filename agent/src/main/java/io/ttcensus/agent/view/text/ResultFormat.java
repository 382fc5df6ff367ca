package io.ttcensus.agent.view.text;

import io.ttcensus.agent.io.JsonOut;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The forms that a comparison or a check can be written in. */
public enum ResultFormat {
    TABLE,
    JSON,
    MARKDOWN;

    /** A result that can be shown in each of them. */
    public interface Result {
        List<Block> blocks();

        void write(JsonOut out);
    }

    public String write(Result result) {
        return switch (this) {
            case TABLE -> PlainText.of(result.blocks());
            case MARKDOWN -> Markdown.of(result.blocks());
            case JSON ->
                new String(
                        JsonOut.document(true, out -> result.write(out.put("formatVersion", 1))),
                        StandardCharsets.UTF_8);
        };
    }
}
