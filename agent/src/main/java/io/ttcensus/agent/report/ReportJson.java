package io.ttcensus.agent.report;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.JsonIn;
import io.ttcensus.agent.io.JsonOut;
import io.ttcensus.census.analysis.Answers;
import io.ttcensus.census.model.CardHealth;
import io.ttcensus.census.model.CardIdentity;
import io.ttcensus.census.model.Census;
import java.io.IOException;
import java.io.Reader;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The JSON report. */
public final class ReportJson {
    private static final int VERSION = 1;

    private ReportJson() {}

    public static byte[] write(Report report, boolean indented) {
        return JsonOut.document(indented, out -> {
            out.put("formatVersion", VERSION).object("source", () -> write(out, report.origin()));
            if (report.origin().kind() == Origin.Kind.AGENT) {
                report.origin().machine().ifPresent(machine -> CardsJson.write(out, machine.health()));
            }
            new CensusWriter(out)
                    .write(report.census(), workload -> new AnswersJson(out, Answers.of(workload), report.splitting()));
        });
    }

    /** {@code name} is what an error calls the source. */
    public static Report read(Reader text, String name) throws IOException {
        try {
            JsonIn json = JsonIn.parse(text);
            json.requireVersion(VERSION);
            Set<String> warnings = new LinkedHashSet<>();
            Census census = new CensusReader(warnings::add).census(json).withDistinctNames();
            return new Report(
                    census,
                    json.optional("source")
                            .map(source -> origin(source, CardsJson.read(json)))
                            .orElse(Origin.UNKNOWN)
                            .warning(warnings));
        } catch (JsonIn.TooNew e) {
            throw new BadInputException("cannot read " + name + ", since " + e.getMessage());
        } catch (JsonIn.Malformed e) {
            throw new BadInputException(name + " is not a ttcensus report, since " + e.getMessage()
                    + ": save one with \"ttcensus report --format json\"");
        }
    }

    private static void write(JsonOut out, Origin origin) {
        out.put("kind", origin.kind().label()).put("name", origin.name());
        origin.machine().ifPresent(machine -> {
            out.put("host", machine.host()).put("at", machine.at().toString());
            out.objects(
                    "cards",
                    machine.cards(),
                    card -> out.put("card", card.card())
                            .put("boardType", card.boardType())
                            .put("firmware", card.firmwareBundle())
                            .put("driver", card.driverVersion()));
        });
        if (origin.kind() == Origin.Kind.RUN) {
            out.put("exitStatus", origin.exitStatus());
        }
        out.put("skippedHostOps", origin.hostOps()).put("warnings", origin.warnings());
    }

    private static Origin origin(JsonIn json, List<CardHealth> health) {
        List<CardIdentity> cards = json.at("cards").items().stream()
                .map(card -> new CardIdentity(
                        (int) card.at("card").count(),
                        card.at("boardType").text(),
                        card.at("firmware").text(),
                        card.at("driver").text()))
                .toList();
        return new Origin(
                json.at("kind").oneOf(Origin.Kind.class),
                json.at("name").text(),
                json.optional("host")
                        .map(host -> new Origin.Machine(
                                host.text(), cards, health, json.at("at").instant())),
                json.at("skippedHostOps").countOrZero(),
                (int) json.at("exitStatus").countOrZero(),
                json.at("warnings").texts());
    }
}
