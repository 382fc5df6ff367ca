package io.ttcensus.agent.cli;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.TextFile;
import io.ttcensus.agent.source.profile.Player;
import io.ttcensus.agent.source.profile.Profile;
import io.ttcensus.agent.source.profile.ProfileFiles;
import io.ttcensus.agent.source.profile.ProfileFolder;
import io.ttcensus.agent.source.profile.ProfileOptions;
import io.ttcensus.census.model.Limits;
import io.ttcensus.census.model.text.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "play",
        description = "Feeds a profile's recorded timings through the probe, for an agent to serve.",
        footer = {
            "",
            "It records into $TTCENSUS_DIR, like any probed program.",
            "",
            "Example: ttcensus play ops_perf_results.csv --loop 100"
        })
final class PlayCommand extends Subcommand {
    private static final String REMEDY = "name a regular file, since the profile is read twice";

    @Parameters(paramLabel = "FILE", description = "A profile: .csv, .csv.gz or its folder.")
    private Path source;

    @Option(
            names = "--speed",
            paramLabel = "X|max",
            description = "Playback speed, as a multiple of real time. The recorded times do not change. Default: 1")
    private String speed = "1";

    @Option(names = "--loop", paramLabel = "N", description = "How many times to play it. Default: 1")
    private long loops = 1;

    @Mixin
    private ProfileSelection selection;

    @Override
    public Integer call() {
        boolean unpaced = speed.equalsIgnoreCase("max");
        Converters.require(
                unpaced || (speed.matches("\\d*\\.?\\d+") && Double.parseDouble(speed) > 0),
                "--speed",
                "a number above 0, or max");
        Converters.require(loops >= 1, "--loop", "1 or more");
        ProfileFiles files = ProfileFolder.resolve(source);
        Path file = files.path();
        ProfileOptions options = selection.toOptions(Limits.DEFAULT, List.of());
        try {
            Profile profile = read(files, options);
            profile.warnings().forEach(warning -> console.say("warning: " + file + ": " + warning));
            Player player = new Player(profile, unpaced ? Double.POSITIVE_INFINITY : Double.parseDouble(speed));
            for (long loop = 0; loop < loops; loop++) {
                player.playOnce();
            }
            console.say("recorded " + Units.count(player.recorded()) + " of "
                    + Units.count(player.played(), "descriptor") + " as workload \"" + player.workload() + "\"");
            return player.recorded() == 0 ? Main.CHECK_FAILED : 0;
        } catch (IOException e) {
            throw BadInputException.cannot("read " + file, e, REMEDY);
        }
    }

    private Profile read(ProfileFiles files, ProfileOptions options) throws IOException {
        Path file = files.first();
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new IOException("it is a pipe or a device");
        }
        try (Progress progress = new Progress(console);
                TextFile text = TextFile.open(file, progress.of(file))) {
            return Profile.read(files, text, options);
        }
    }
}
