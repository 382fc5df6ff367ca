package io.ttcensus.agent.report;

import io.ttcensus.agent.io.OptionalFiles;
import io.ttcensus.bindings.posix.Signal;
import io.ttcensus.census.answers.OffCard;
import io.ttcensus.census.model.CardHealth;
import io.ttcensus.census.model.CardIdentity;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.model.time.Elapsed;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where a report's figures come from.
 *
 * @param name the profile's file, the agent's address or the command
 * @param machine where the times were taken, which a profile does not say
 * @param offCard a profile's ops that ran on the host, and its untraced gaps
 * @param exitStatus a run's; otherwise 0
 * @param warnings what was wrong with the source, and did not stop it being read
 * @param window how far back it reaches, where it has only an agent's recent figures
 * @param period the time that it covers, where it is from an agent's history
 * @param signposts the part of a profile that it covers
 */
public record Origin(
        Kind kind,
        String name,
        Optional<Machine> machine,
        OffCard offCard,
        int exitStatus,
        List<String> warnings,
        Optional<Elapsed> window,
        Optional<Period> period,
        Signposts signposts) {
    public static final Origin UNKNOWN =
            new Origin(Kind.UNKNOWN, "", Optional.empty(), OffCard.NONE, 0, List.of(), Optional.empty());

    public enum Kind {
        PROFILE,
        /** A running total of every process since the host started. */
        AGENT,
        /** An entry or a period of an agent's history. */
        HISTORY,
        RUN,
        UNKNOWN
    }

    public Origin(
            Kind kind,
            String name,
            Optional<Machine> machine,
            OffCard offCard,
            int exitStatus,
            List<String> warnings,
            Optional<Elapsed> window) {
        this(kind, name, machine, offCard, exitStatus, warnings, window, Optional.empty(), Signposts.NONE);
    }

    /** A host and its cards, as they were at one time. Only an agent knows their {@code health}, and the PCI addresses of those {@code withoutTtKmd}. */
    public record Machine(
            String host, List<CardIdentity> cards, List<CardHealth> health, List<String> withoutTtKmd, Instant at) {
        public Optional<String> cardsNote() {
            return withoutTtKmd.isEmpty()
                    ? Optional.empty()
                    : Optional.of(Units.count(withoutTtKmd.size(), "card")
                            + " without tt-kmd, as under a user-space driver: no sensor readings");
        }
    }

    /** The origin of times that were measured on this host. */
    public static Origin here(Kind kind, String name, List<CardIdentity> cards, List<CardHealth> health) {
        return here(kind, name, cards, health, List.of());
    }

    public static Origin here(
            Kind kind, String name, List<CardIdentity> cards, List<CardHealth> health, List<String> withoutTtKmd) {
        Machine machine = new Machine(
                hostName(), cards, health, withoutTtKmd, Instant.now().truncatedTo(ChronoUnit.SECONDS));
        return new Origin(kind, name, Optional.of(machine), OffCard.NONE, 0, List.of(), Optional.empty());
    }

    public Origin endedWith(int status) {
        return new Origin(kind, name, machine, offCard, status, warnings, window, period, signposts);
    }

    /** A server is normally stopped by a signal, so that does not count as a crash. */
    public boolean hasFailed() {
        return exitStatus != 0
                && Stream.of(Signal.TERM, Signal.INT, Signal.HUP)
                        .noneMatch(signal -> signal.exitStatus() == exitStatus);
    }

    public Origin ofLast(Elapsed length) {
        return new Origin(kind, name, machine, offCard, exitStatus, warnings, Optional.of(length));
    }

    public Origin covering(Optional<Period> covered) {
        return new Origin(kind, name, machine, offCard, exitStatus, warnings, window, covered, signposts);
    }

    public Origin between(Signposts ends) {
        return new Origin(kind, name, machine, offCard, exitStatus, warnings, window, period, ends);
    }

    public Optional<String> windowSentence() {
        return window.map(length -> "These figures are of the last " + Units.time(length) + " alone.")
                .or(() -> period.map(Period::sentence))
                .or(signposts::sentence);
    }

    public Origin warning(Collection<String> more) {
        return new Origin(
                kind,
                name,
                machine,
                offCard,
                exitStatus,
                Stream.concat(warnings.stream(), more.stream()).distinct().toList(),
                window,
                period,
                signposts);
    }

    /** A pod's own name changes with each rollout, so it is given its node's. InetAddress may wait for DNS. */
    public static String hostName() {
        return Optional.ofNullable(System.getenv("TTCENSUS_HOST_NAME"))
                .filter(name -> !name.isEmpty())
                .or(() -> OptionalFiles.text(Path.of("/proc/sys/kernel/hostname")))
                .orElse("");
    }
}
