package io.ttcensus.agent.export.otlp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsPartialSuccess;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceResponse;
import io.ttcensus.agent.export.CollectorSeries;
import io.ttcensus.agent.export.Series;
import io.ttcensus.agent.source.CollectorStatus;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OtlpRepliesTest {
    private static final Duration INTERVAL = Duration.ofMinutes(1);
    private static final List<Series> SERIES = CollectorSeries.of(new CollectorStatus("any", true, 1));

    private final AtomicInteger requests = new AtomicInteger();
    private HttpServer collector;
    private volatile HttpHandler handler;

    @BeforeEach
    void listen() throws IOException {
        collector = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        collector.createContext("/", exchange -> {
            try (exchange) {
                requests.incrementAndGet();
                exchange.getRequestBody().readAllBytes();
                handler.handle(exchange);
            }
        });
        collector.start();
    }

    @AfterEach
    void stop() {
        collector.stop(0);
    }

    private OtlpSettings settings(Duration timeout) {
        return new OtlpSettings(
                "http://127.0.0.1:" + collector.getAddress().getPort(), INTERVAL, timeout, false, Map.of(), Map.of());
    }

    private static HttpHandler reply(int status, byte[] body, String header, String value) {
        return exchange -> {
            exchange.getResponseHeaders().add("Content-Type", "application/x-protobuf");
            exchange.getResponseHeaders().add(header, value);
            exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        };
    }

    private static byte[] partial(long rejected, String message) {
        return ExportMetricsServiceResponse.newBuilder()
                .setPartialSuccess(ExportMetricsPartialSuccess.newBuilder()
                        .setRejectedDataPoints(rejected)
                        .setErrorMessage(message))
                .build()
                .toByteArray();
    }

    private static boolean succeeds(OtlpPush push) {
        push.push(SERIES, _ -> Optional.empty());
        return push.series().getFirst().value() == 1;
    }

    @ParameterizedTest
    @CsvSource({"0, '', true", "0, soon too old, true", "300, too old, false"})
    void aPartialSuccessFailsIfItRejectsAnythingAndIsNotRetried(long rejected, String message, boolean success)
            throws InterruptedException {
        handler = reply(200, partial(rejected, message), "Server", "test");
        OtlpPush push = new OtlpPush(settings(INTERVAL), "host");

        assertThat(succeeds(push)).isEqualTo(success);
        assertThat(push.delay()).isEqualTo(INTERVAL);
        assertThat(new OtlpClient(settings(INTERVAL)).send(new byte[1]).detail())
                .isEqualTo(success ? message : "it rejected 300 of the data points. too old");
    }

    @Test
    void aReplyThatTricklesInFailsAtTheTimeoutAndItsConnectionIsClosed() throws InterruptedException {
        AtomicBoolean closed = new AtomicBoolean();
        handler = exchange -> {
            exchange.sendResponseHeaders(200, 0);
            try {
                while (true) {
                    exchange.getResponseBody().write(0);
                    exchange.getResponseBody().flush();
                    LockSupport.parkNanos(20_000_000);
                }
            } finally {
                closed.set(true);
            }
        };

        assertThat(new OtlpClient(settings(Duration.ofSeconds(1))).send(new byte[1]))
                .isEqualTo(new Outcome.Unavailable("no complete reply within 1000 ms", Optional.empty()));
        await().atMost(Duration.ofSeconds(60)).until(() -> closed.get() || requests.get() == 0);
    }

    @ParameterizedTest
    @CsvSource({"429, 1800, 30", "503, date, 30", "503, 99999999999999999, 60"})
    void nothingIsSentUntilRetryAfterHasPassed(int status, String header, int minutes) {
        String date = DateTimeFormatter.RFC_1123_DATE_TIME.format(
                ZonedDateTime.now(ZoneOffset.UTC).plusMinutes(minutes));
        handler = reply(status, new byte[0], "Retry-After", header.replace("date", date));
        OtlpPush push = new OtlpPush(settings(INTERVAL), "host");

        assertThat(succeeds(push)).isFalse();
        assertThat(push.delay()).isBetween(Duration.ofMinutes(minutes - 5), Duration.ofMinutes(minutes));
        push.push(SERIES, _ -> Optional.empty());
        assertThat(requests).hasValue(1);
    }

    @Test
    void onlyWhatMayPassIsRetriedAndLaterEachTime() {
        OtlpPush push = new OtlpPush(settings(INTERVAL), "host");
        handler = reply(502, new byte[0], "Retry-After", "nonsense");
        for (int seconds : new int[] {1, 2, 4, 8, 16, 32, 60}) {
            assertThat(succeeds(push)).isFalse();
            assertThat(push.delay())
                    .isBetween(Duration.ofSeconds(seconds), Duration.ofSeconds(Math.min(60, 2 * seconds)));
        }
        handler = reply(400, new byte[0], "Retry-After", "1");
        assertThat(succeeds(push)).isFalse();
        assertThat(push.delay()).isEqualTo(INTERVAL);
        handler = reply(200, new byte[0], "Server", "test");
        assertThat(succeeds(push)).isTrue();
    }

    @Test
    void aRedirectToALoginPageIsNoSuccess() {
        handler = exchange -> reply(
                        exchange.getRequestMethod().equals("POST") ? 302 : 200, new byte[0], "Location", "/login")
                .handle(exchange);

        assertThat(succeeds(new OtlpPush(settings(INTERVAL), "host"))).isFalse();
    }

    @Test
    void aDamagedReplyIsNeverAnException() {
        byte[] whole = partial(300, "too old");
        for (int length = 1; length < whole.length; length++) {
            assertThat(OtlpReply.ofSuccess(Arrays.copyOf(whole, length))).isInstanceOf(Outcome.Refused.class);
        }
        Random random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            byte[] damaged = whole.clone();
            damaged[random.nextInt(whole.length)] = (byte) random.nextInt();
            assertThat(OtlpReply.ofSuccess(damaged).detail() + OtlpReply.ofFailure(damaged))
                    .hasSizeLessThan(100);
        }
    }
}
