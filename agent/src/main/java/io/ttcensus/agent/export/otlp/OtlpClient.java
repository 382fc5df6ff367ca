package io.ttcensus.agent.export.otlp;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.Release;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.zip.GZIPOutputStream;

/** Sends one request of OTLP/HTTP. Micrometer's sender looks only at the status, and has no deadline for a whole reply. */
final class OtlpClient {
    private static final String PROTOBUF = "application/x-protobuf";
    private static final Set<Integer> RETRYABLE = Set.of(429, 502, 503, 504);
    private static final int MAX_REPLY_BYTES = 1 << 20;

    /** Only a virtual thread can be interrupted while it waits on a socket. */
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

    private final OtlpSettings settings;

    OtlpClient(OtlpSettings settings) {
        this.settings = settings;
    }

    Outcome send(byte[] metrics) throws InterruptedException {
        long millis = settings.timeout().toMillis();
        try {
            return threads.invokeAny(
                    List.<Callable<Outcome>>of(() -> exchange(metrics)), millis, TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            return new Outcome.Unavailable("no complete reply within " + millis + " ms", Optional.empty());
        } catch (ExecutionException e) {
            return e.getCause() instanceof IOException cause
                    ? new Outcome.Unavailable(BadInputException.reason(cause), Optional.empty())
                    : new Outcome.Refused(String.valueOf(e.getCause()));
        }
    }

    /** Not java.net.http, which refuses a host name with an underscore, as a container's often has. */
    private Outcome exchange(byte[] metrics) throws IOException {
        HttpURLConnection http =
                (HttpURLConnection) URI.create(settings.url()).toURL().openConnection();
        http.setDoOutput(true);
        http.setRequestProperty("User-Agent", "ttcensus/" + Release.version());
        settings.headers().forEach(http::setRequestProperty);
        http.setRequestProperty("Content-Type", PROTOBUF);
        if (settings.gzip()) {
            http.setRequestProperty("Content-Encoding", "gzip");
        }
        try (OutputStream out =
                settings.gzip() ? new GZIPOutputStream(http.getOutputStream()) : http.getOutputStream()) {
            out.write(metrics);
        }
        int status = http.getResponseCode();
        byte[] body;
        try (InputStream in =
                status < HttpURLConnection.HTTP_BAD_REQUEST ? http.getInputStream() : http.getErrorStream()) {
            body = in == null ? new byte[0] : in.readNBytes(MAX_REPLY_BYTES);
        }
        if (!http.getRequestMethod().equals("POST")) {
            return new Outcome.Refused("it redirects to a page that takes no metrics");
        }
        byte[] message = String.valueOf(http.getContentType()).startsWith(PROTOBUF) ? body : new byte[0];
        if (status / 100 == 2) {
            return body.length < http.getContentLengthLong()
                    ? new Outcome.Unavailable("its reply is cut short", Optional.empty())
                    : OtlpReply.ofSuccess(message);
        }
        String reason = ("status " + status + " " + OtlpReply.ofFailure(message)).strip();
        return RETRYABLE.contains(status)
                ? new Outcome.Unavailable(reason, retryAfter(http))
                : new Outcome.Refused(reason);
    }

    /** The header has seconds or a date. */
    private static Optional<Duration> retryAfter(HttpURLConnection http) {
        long seconds = http.getHeaderFieldLong("Retry-After", -1);
        return Optional.of(
                        seconds >= 0
                                ? Duration.ofSeconds(seconds)
                                : Duration.ofMillis(
                                        http.getHeaderFieldDate("Retry-After", 0) - System.currentTimeMillis()))
                .filter(Duration::isPositive);
    }
}
