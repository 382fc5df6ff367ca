package io.ttcensus.agent.view.top;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ttcensus.testing.Command;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A real terminal: a tmux server of its own with one pane, in which a bash script runs. */
record Tmux(Path socket) implements AutoCloseable {
    static Tmux start(Path folder, int columns, int rows, String script, Object... arguments) {
        Tmux tmux = new Tmux(folder.resolve("tmux"));
        tmux.run(
                "-f",
                "/dev/null",
                "new-session",
                "-d",
                "-x",
                columns,
                "-y",
                rows,
                "bash",
                "-c",
                script,
                "-",
                List.of(arguments));
        return tmux;
    }

    String run(Object... words) {
        return Command.of("tmux", "-u", "-S", socket, List.of(words))
                .env("LC_ALL", "C.UTF-8")
                .run()
                .succeeded()
                .out();
    }

    void keys(String... keys) {
        run("send-keys", List.of(keys));
    }

    /** Waits until the screen has all of these, and returns it. */
    String awaitText(String... texts) {
        await().atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(30))
                .untilAsserted(() -> assertThat(run("capture-pane", "-p")).contains(texts));
        return run("capture-pane", "-p");
    }

    @Override
    public void close() {
        run("kill-server");
    }
}
