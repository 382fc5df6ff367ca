package io.ttcensus.agent.report;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.BadJsonException;
import io.ttcensus.agent.io.Json;
import io.ttcensus.agent.io.JsonObject;
import io.ttcensus.agent.io.StreamedArray;
import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.answers.OffCard;
import io.ttcensus.census.model.CardHealth;
import io.ttcensus.census.model.CardIdentity;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.steps.Activity;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** The JSON report, as it is read. Only an agent's has {@code cards}. */
public record ReportJson(
        @JsonProperty(required = true) Version formatVersion,
        Optional<Source> source,
        Optional<List<Card>> cards,
        @JsonProperty(required = true) List<SavedWorkload> workloads,
        List<ShrunkJson> shrunk) {
    private static final int VERSION = 1;

    /** It is checked as it is read, before any field whose shape a later version may have changed. */
    record Version(long number) {
        /** A program that holds every number as a double writes 1.0. */
        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        static Version of(JsonNode given) {
            if (!given.canConvertToExactIntegral() || !given.canConvertToLong()) {
                throw BadJsonException.isNot("", "a whole number");
            }
            return new Version(given.longValue());
        }

        Version {
            BadJsonException.requireVersion(number, VERSION);
        }
    }

    record Source(
            Origin.Kind kind,
            String name,
            Optional<String> host,
            Optional<Instant> at,
            Optional<List<CardIdentity>> cards,
            Optional<List<String>> cardsWithoutTtKmd,
            Optional<String> cardsNote,
            Optional<Long> exitStatus,
            Optional<Elapsed> recentSeconds,
            Optional<Instant> began,
            Optional<Instant> ended,
            Optional<String> from,
            Optional<String> to,
            Optional<String> window,
            long skippedHostOps,
            Optional<Elapsed> hostOpSeconds,
            Optional<Elapsed> untracedGapSeconds,
            Optional<String> hostOpsWarning,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> notes,
            List<String> warnings) {
        static Source of(Report report) {
            Origin origin = report.origin();
            return new Source(
                    origin.kind(),
                    origin.name(),
                    origin.machine().map(Origin.Machine::host),
                    origin.machine().map(Origin.Machine::at),
                    origin.machine().map(Origin.Machine::cards),
                    origin.machine().map(Origin.Machine::withoutTtKmd).filter(cards -> !cards.isEmpty()),
                    origin.machine().flatMap(Origin.Machine::cardsNote),
                    Optional.of((long) origin.exitStatus()).filter(_ -> origin.kind() == Origin.Kind.RUN),
                    origin.window(),
                    origin.period().map(Period::began),
                    origin.period().map(Period::ended),
                    origin.signposts().from(),
                    origin.signposts().to(),
                    origin.windowSentence(),
                    origin.offCard().hostOps(),
                    origin.offCard().hostTime(),
                    origin.offCard().gapTime(),
                    report.hostOpsWarning(),
                    report.offCardNotes(),
                    origin.warnings());
        }

        Origin toOrigin(List<Card> health) {
            return new Origin(
                    kind,
                    name,
                    host.map(known -> new Origin.Machine(
                            known,
                            cards.orElse(List.of()),
                            health.stream().map(Card::health).toList(),
                            cardsWithoutTtKmd.orElse(List.of()),
                            at.orElseThrow(() -> BadJsonException.at("source.at", "is missing")))),
                    new OffCard(skippedHostOps, hostOpSeconds, untracedGapSeconds),
                    exitStatus.orElse(0L).intValue(),
                    warnings,
                    recentSeconds,
                    began.flatMap(first -> ended.map(last -> new Period(first, last))),
                    new Signposts(from, to));
        }
    }

    record Card(@JsonUnwrapped CardHealth health, boolean up, Optional<String> trouble, Optional<String> explanation) {
        static Card of(CardHealth card) {
            return new Card(card, card.up(), card.trouble(), card.explanation());
        }
    }

    /** Workload by workload. {@code out} stays open. */
    public static void write(Report report, Timelines timelines, boolean indented, Writer out) throws IOException {
        Json.write(of(report, timelines), indented, out);
    }

    /** A profile's report, and after it the ops in order. */
    public static void write(Report report, OpLine.Pass ops, Writer out) throws IOException {
        Json.write(of(report, Timelines.NONE).with("ops", new StreamedArray<>(ops::forEach)), true, out);
    }

    private static JsonObject of(Report report, Timelines timelines) {
        Optional<Origin.Machine> agent =
                report.origin().machine().filter(_ -> report.origin().kind() == Origin.Kind.AGENT);
        return new JsonObject()
                .with("formatVersion", VERSION)
                .with("source", Source.of(report))
                .with("cards", agent.map(machine -> Lazily.map(machine.health(), Card::of)))
                .with("workloads", Lazily.map(report.answers(), answers -> WorkloadJson.of(answers, report, timelines)))
                .with("shrunk", Optional.of(report.shrunk()).filter(all -> !all.isEmpty()));
    }

    /** {@code name} is what an error calls the source. */
    public static Report read(Reader text, String name) throws IOException {
        try {
            return Json.read(ReportSize.limited(text, name), ReportJson.class).toReport();
        } catch (BadJsonException e) {
            throw new BadInputException(
                    e.isTooNew()
                            ? "cannot read " + name + ", since " + e.getMessage()
                            : name + " is not a ttcensus report, since " + e.getMessage()
                                    + ": save one with \"ttcensus report --format json\"");
        }
    }

    private Report toReport() {
        Map<String, Activity> activities = new HashMap<>();
        Map<String, LadderJson> ladders = new HashMap<>();
        for (SavedWorkload each : workloads) {
            each.now.ifPresent(now -> activities.put(each.counts.name(), now));
            each.ladder.rows().ifPresent(_ -> ladders.putIfAbsent(each.counts.name(), each.ladder));
        }
        return new Report(
                WorkloadJson.addedUp(workloads.stream().map(each -> each.counts))
                        .withDistinctNames(),
                source.map(given -> given.toOrigin(cards.orElse(List.of())))
                        .orElse(Origin.UNKNOWN)
                        .warning(workloads.stream()
                                .flatMap(each -> each.warnings.stream())
                                .toList()),
                Optional.empty(),
                activities,
                ladders,
                shrunk,
                Answers::of);
    }

    /** What is kept of a workload once it has been read, so that only one is ever held in both forms. */
    static final class SavedWorkload {
        private final Set<String> warnings = new LinkedHashSet<>();
        private final Workload counts;
        private final Optional<Activity> now;
        private final LadderJson ladder;

        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        SavedWorkload(WorkloadJson json) {
            counts = WorkloadJson.toCensus(List.of(json), warnings::add)
                    .workloads()
                    .getFirst();
            now = json.now();
            ladder = json.ladder();
        }
    }
}
