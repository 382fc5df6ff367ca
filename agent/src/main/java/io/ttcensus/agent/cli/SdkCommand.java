package io.ttcensus.agent.cli;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.bindings.sdk.Bundle;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "sdk",
        description =
                "Writes the probe's header, libraries, pkg-config files, Python package and Java jar into a folder.",
        footer = {
            "",
            "Example: ttcensus sdk sdk",
            "         cc decode.c $(PKG_CONFIG_PATH=$PWD/sdk/lib/pkgconfig pkg-config --cflags --libs ttcensus)",
            "         PYTHONPATH=sdk/python python serve.py"
        })
final class SdkCommand extends Subcommand {
    @Parameters(paramLabel = "DIR", description = "It is made if it is missing.")
    private Path directory;

    @Override
    public Integer call() {
        try {
            Bundle.writeSdk(directory);
        } catch (IOException e) {
            throw BadInputException.cannot("write the SDK to " + directory, e, "choose a folder that you can write to");
        }
        Path sdk = directory.toAbsolutePath().normalize();
        console.say("wrote the SDK. Add " + sdk.resolve("lib/pkgconfig") + " to PKG_CONFIG_PATH, or "
                + sdk.resolve("python") + " to PYTHONPATH");
        return 0;
    }
}
