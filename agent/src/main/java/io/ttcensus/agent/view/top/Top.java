package io.ttcensus.agent.view.top;

import io.ttcensus.agent.io.Signals;
import io.ttcensus.agent.report.Report;
import io.ttcensus.bindings.posix.Signal;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jline.terminal.Attributes;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.utils.AttributedString;
import org.jline.utils.Display;
import org.jline.utils.InfoCmp.Capability;
import org.jline.utils.NonBlockingReader;

/** Takes over the terminal, draws until the user quits, and then restores it. */
public final class Top {
    private static final int USUAL_COLUMNS = 80;
    private static final int USUAL_ROWS = 24;
    private static final long KEY_WAIT_MILLIS = 100;
    private static final int PAGE_LINES = 10;
    /** How long to wait after Esc for the rest of an escape sequence, which arrives faster than a person types. */
    private static final long SEQUENCE_WAIT_MILLIS = 30;

    private final String url;
    private final Supplier<Report> source;
    private final Choices choices;
    private volatile Screen.State latest = new Screen.State(Optional.empty(), Optional.empty());

    /** {@code source} fetches the report of the agent at {@code url}. */
    public Top(String url, Supplier<Report> source, Choices choices) {
        this.source = source;
        this.url = url;
        this.choices = choices;
    }

    /** The whole view as text, for a pipe. */
    public String once() {
        return Screen.once(source.get(), choices);
    }

    public void show(boolean colour) throws IOException {
        CompletableFuture<Signal> ending = Signals.firstEnding();
        try (Terminal terminal = TerminalBuilder.builder()
                .system(true)
                .provider("ffm")
                .nativeSignals(false)
                .graphemeCluster(false)
                .encoding(StandardCharsets.UTF_8)
                .build()) {
            Attributes before = terminal.enterRawMode();
            // Reports are fetched on a thread of their own, so that key presses never wait for the network.
            ScheduledExecutorService poller = Executors.newSingleThreadScheduledExecutor(
                    Thread.ofPlatform().name("poller").daemon().factory());
            var _ = poller.scheduleWithFixedDelay(this::fetch, 0, 1, TimeUnit.SECONDS);
            try {
                // Ctrl-C arrives as a key. Ctrl-Z as a signal would leave the shell on this screen, without echo.
                Attributes raw = terminal.getAttributes();
                raw.setLocalFlag(Attributes.LocalFlag.ISIG, false);
                terminal.setAttributes(raw);
                terminal.puts(Capability.enter_ca_mode);
                terminal.puts(Capability.cursor_invisible);
                loop(terminal, ending, colour);
            } finally {
                poller.shutdownNow();
                terminal.puts(Capability.cursor_normal);
                terminal.puts(Capability.exit_ca_mode);
                terminal.flush();
                terminal.setAttributes(before);
            }
        }
    }

    private void fetch() {
        try {
            latest = new Screen.State(Optional.of(source.get()), Optional.empty());
        } catch (RuntimeException e) {
            latest = new Screen.State(latest.report(), Optional.of(String.valueOf(e.getMessage())));
        }
    }

    private void loop(Terminal terminal, Future<?> ending, boolean colour) throws IOException {
        Display display = new Display(terminal, true);
        Size size = null;
        Screen.State drawn = null;
        int key = NonBlockingReader.READ_EXPIRED;
        while (!choices.isDone() && !ending.isDone() && key != NonBlockingReader.EOF) {
            Size now = sizeOf(terminal);
            Screen.State state = latest;
            if (!now.equals(size)) {
                display.resize(now);
                display.clear();
            }
            if (!now.equals(size) || !state.equals(drawn) || key != NonBlockingReader.READ_EXPIRED) {
                // The last column stays free, since writing to it makes some terminals scroll.
                int columns = Math.max(1, now.getColumns() - 1);
                List<AttributedString> lines = Screen.live(url, state, choices, columns, now.getRows()).stream()
                        .map(line -> line.styled(columns, colour))
                        .collect(Collectors.toCollection(ArrayList::new));
                display.update(lines, 0);
            }
            size = now;
            drawn = state;
            key = terminal.reader().read(KEY_WAIT_MILLIS);
            if (key != NonBlockingReader.READ_EXPIRED && key != NonBlockingReader.EOF) {
                take(key, terminal.reader());
            }
        }
    }

    /** A terminal whose size was never set, such as a serial console, reports 0. */
    private static Size sizeOf(Terminal terminal) {
        Size size = terminal.getSize();
        return Size.of(
                size.getColumns() > 0 ? size.getColumns() : USUAL_COLUMNS,
                size.getRows() > 0 ? size.getRows() : USUAL_ROWS);
    }

    private void take(int key, NonBlockingReader keys) throws IOException {
        int next = key == Choices.ESCAPE ? keys.peek(SEQUENCE_WAIT_MILLIS) : 0;
        if (next != '[' && next != 'O') {
            choices.press(key);
            return;
        }
        keys.read();
        StringBuilder sequence = new StringBuilder();
        for (int part = '0'; part >= '0' && part < '@'; ) {
            part = keys.read(SEQUENCE_WAIT_MILLIS);
            sequence.append((char) part);
        }
        int lines = switch (sequence.toString()) {
            case "A" -> -1;
            case "B" -> 1;
            case "5~" -> -PAGE_LINES;
            case "6~" -> PAGE_LINES;
            default -> 0;
        };
        choices.scroll(lines);
    }
}
