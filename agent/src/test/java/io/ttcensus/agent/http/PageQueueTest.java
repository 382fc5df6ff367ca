package io.ttcensus.agent.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PageQueueTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final List<String> built = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> begun = new CompletableFuture<>();
    private final CompletableFuture<Void> release = new CompletableFuture<>();
    private final PageQueue queue = new PageQueue(request -> {
        begun.complete(null);
        release.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
        built.add(request.accept());
        return Page.Reply.text(200, request.accept());
    });

    @AfterEach
    void stop() {
        queue.stop();
    }

    private CompletableFuture<Answer> ask(String accept, boolean stays) {
        return queue.answer(new Page.Request("/", accept, Map.of()), () -> stays);
    }

    @Test
    void equalRequestsThatWaitShareOneResponseAndNoneJoinsOneThatHasBegun() {
        ask("text", true);
        assertThat(begun).succeedsWithin(PATIENCE);
        List<CompletableFuture<Answer>> crowd =
                Stream.generate(() -> ask("text", true)).limit(200).toList();
        CompletableFuture<Answer> other = ask("json", true);
        release.complete(null);

        assertThat(other).succeedsWithin(PATIENCE);
        assertThat(crowd).allMatch(CompletableFuture::isDone);
        assertThat(built).containsExactly("text", "text", "json");
    }

    @Test
    void aResponseIsBuiltOnlyIfOneOfItsClientsIsStillThere() {
        ask("first", true);
        assertThat(begun).succeedsWithin(PATIENCE);
        ask("abandoned", false);
        ask("shared", false);
        CompletableFuture<Answer> last = ask("shared", true);
        release.complete(null);

        assertThat(last).succeedsWithin(PATIENCE);
        assertThat(built).containsExactly("first", "shared");
    }
}
