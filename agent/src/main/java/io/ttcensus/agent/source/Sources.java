package io.ttcensus.agent.source;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.TextFile;
import io.ttcensus.agent.report.OpLine;
import io.ttcensus.agent.report.Origin;
import io.ttcensus.agent.report.Report;
import io.ttcensus.agent.report.ReportJson;
import io.ttcensus.agent.report.ReportSize;
import io.ttcensus.agent.report.Signposts;
import io.ttcensus.agent.source.profile.OpListing;
import io.ttcensus.agent.source.profile.Profile;
import io.ttcensus.agent.source.profile.ProfileFiles;
import io.ttcensus.agent.source.profile.ProfileFolder;
import io.ttcensus.agent.source.profile.ProfileOptions;
import io.ttcensus.agent.source.profile.Split;
import io.ttcensus.agent.source.remote.AgentClient;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Hardware;
import io.ttcensus.census.model.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Loads a report from whatever the user named: an agent, a saved report, a profile, or a folder with one.
 *
 * @param progress gives, for a file, a listener for the number of its bytes read
 */
public record Sources(ProfileOptions options, Optional<String> credentials, Function<Path, LongConsumer> progress) {
    private static final Pattern REPORT_START = Pattern.compile("\\{\\s*\"formatVersion\"");

    /** Only a profile in a regular file has its {@code ops}, since they are read again. */
    public record Loaded(Report report, Optional<OpLine.Pass> ops) {}

    public Loaded load(String source, AgentClient.Query query) {
        Optional<String> url = AgentClient.urlOf(source)
                .filter(_ -> !Files.exists(Path.of(source)))
                .map(address -> AgentClient.narrowed(address, options.workload()));
        if (url.isPresent()) {
            return new Loaded(choose(AgentClient.fetch(url.get(), credentials, query), source), Optional.empty());
        }
        if (query.recent()) {
            throw new BadInputException(
                    "--recent needs an agent, and " + source + " is a file: leave it out, or give the agent's URL");
        }
        ProfileFiles files = ProfileFolder.resolve(Path.of(source));
        Path file = files.first();
        try (TextFile text = TextFile.open(file, progress.apply(file))) {
            if (text.head().stripLeading().startsWith("{")) {
                ReportSize.check(file);
                return new Loaded(choose(ReportJson.read(text.from(0), file.toString()), source), Optional.empty());
            }
            Profile profile = readProfile(files, text);
            Origin origin = new Origin(
                            Origin.Kind.PROFILE,
                            String.valueOf(files.path().getFileName()),
                            Optional.empty(),
                            profile.offCard(),
                            0,
                            profile.warnings(),
                            Optional.empty())
                    .between(new Signposts(options.from(), options.to()));
            List<String> columns = options.splits().stream().map(Split::label).toList();
            Report report = new Report(
                    profile.census(),
                    origin,
                    columns.isEmpty() ? Optional.empty() : Optional.of(new Report.Splitting(columns, profile.splits())),
                    Map.of());
            return new Loaded(
                    report,
                    Optional.<OpLine.Pass>of(out -> OpListing.read(profile, report, out))
                            .filter(_ -> files.canBeReadAgain()));
        } catch (IOException e) {
            throw BadInputException.cannot("read " + file, e, "name a profile, a saved JSON report or an agent's URL");
        }
    }

    /** What was meant to be a report is refused as one, since advice on profiles would mislead. */
    private Profile readProfile(ProfileFiles files, TextFile text) throws IOException {
        try {
            return Profile.read(files, text, options);
        } catch (BadInputException noProfile) {
            Matcher start = REPORT_START.matcher(text.head());
            if (start.find()) {
                long line = text.head().substring(0, start.start() + 1).lines().count();
                throw new BadInputException(text.path() + " has other text before its report, which starts on line "
                        + line + ": remove that, or save the report with --output");
            }
            if (text.path().toString().matches("(?is).*\\.json(\\.gz)?")) {
                throw new BadInputException(text.path() + " is not a ttcensus report, since it is "
                        + (text.head().isBlank() ? "empty" : "no JSON object")
                        + ": save one with \"ttcensus report --format json\"");
            }
            throw noProfile;
        }
    }

    private Report choose(Report given, String source) {
        Report report = options.hardware().equals(Hardware.UNKNOWN)
                ? given
                : given.with(given.census().map(workload -> workload.withSpecs(options.hardware()::addedTo)));
        if (!options.isDefaultForCounting()) {
            throw new BadInputException(
                    source + " is not a profile, so it is already counted: leave out the options for reading one");
        }
        if (options.workload().isEmpty()) {
            return report;
        }
        String name = options.workload().get();
        List<String> names = report.census().workloads().stream()
                .map(Workload::name)
                .limit(8)
                .toList();
        Workload chosen = report.census()
                .workload(name)
                .orElseThrow(() -> new BadInputException(source + " has no workload " + BadInputException.quote(name)
                        + (names.isEmpty() && report.origin().kind() == Origin.Kind.HISTORY
                                ? ": \"ttcensus history\" lists what ran"
                                : ": choose among " + names)));
        return report.with(Census.of(chosen));
    }
}
