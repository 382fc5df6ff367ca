package io.ttcensus.agent.cli.doctor;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.ttcensus.agent.io.JsonObject;
import io.ttcensus.agent.view.text.Block;
import io.ttcensus.agent.view.text.ResultFormat;
import io.ttcensus.census.model.text.Units;
import java.util.List;

/** All findings, in the order of the checks. */
public record Diagnosis(List<Entry> entries) implements ResultFormat.Result {
    record Entry(String check, @JsonUnwrapped Finding finding) {}

    public boolean passed() {
        return count(Finding.Status.FAILURE) == 0;
    }

    /** Bullets, because a table would shorten paths and remedies. */
    @Override
    public List<Block> blocks() {
        return List.of(
                Block.bullets(entries.stream().map(Diagnosis::describe).toList()),
                new Block.Paragraph(Units.count(count(Finding.Status.FAILURE), "failure") + ", "
                        + Units.count(count(Finding.Status.WARNING), "warning") + "."));
    }

    @Override
    public Object json() {
        return new JsonObject().with("passed", passed()).with("findings", entries);
    }

    private static String describe(Entry entry) {
        Finding finding = entry.finding();
        return entry.check() + ": " + finding.status().label() + ". " + finding.detail() + "."
                + finding.remedy().map(remedy -> " Remedy: " + remedy + ".").orElse("");
    }

    private long count(Finding.Status status) {
        return entries.stream()
                .filter(entry -> entry.finding().status() == status)
                .count();
    }
}
