package io.ttcensus.bindings.sdk;

import java.io.File;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lets an unmodified Python program import {@code ttcensus}, and watches ttnn if the program imports it. */
public final class PythonHook {
    private PythonHook() {}

    /**
     * Puts the hook first on {@code PYTHONPATH}, so that Python finds its {@code sitecustomize}, and the package last,
     * so that it shadows nothing.
     *
     * @param sdk a folder that {@link Bundle#writeSdk} has filled
     * @param environment that of a process about to be started
     */
    public static void switchOn(Path sdk, Map<String, String> environment) {
        Path python = sdk.toAbsolutePath().resolve("python");
        environment.put(
                "PYTHONPATH",
                Stream.of(
                                python.resolve("ttcensus-hook").toString(),
                                environment.getOrDefault("PYTHONPATH", ""),
                                python.toString())
                        // An empty element would put the working folder on the path.
                        .filter(element -> !element.isEmpty())
                        .collect(Collectors.joining(File.pathSeparator)));
    }
}
