package io.ttcensus.agent.http.security;

import io.netty.handler.ssl.SslContext;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.OptionalFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides who may connect and make requests, by the current web configuration. */
public final class AccessControl implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AccessControl.class);
    private static final int MAX_WAITING_CHECKS = 256;

    /** Runs bcrypt off the event loop, so that wrong passwords cannot delay a scraper whose password is cached. */
    private final ExecutorService checker = newChecker();
    /** A separate thread, so that a health check's password does not queue behind those for other pages. */
    private final ExecutorService healthChecker = newChecker();

    private volatile WebConfig config;
    // Empty at first, so that a change made while the files were being read is picked up too.
    private List<?> stamps = List.of();
    private String lastWarning = "";

    /** Without a file, every client is admitted. */
    public AccessControl(Optional<Path> file) {
        config = file.map(WebConfig::load).orElse(WebConfig.NONE);
    }

    public Optional<SslContext> tls() {
        return config.tls();
    }

    public Map<String, String> headers() {
        return config.headers();
    }

    /**
     * {@code authorization} is the request's header of that name, or empty. It fails with a {@link
     * RejectedExecutionException} when too many passwords are waiting.
     */
    public CompletableFuture<Boolean> admits(String authorization, boolean isHealthCheck) {
        Passwords passwords = config.passwords();
        ExecutorService executor = isHealthCheck ? healthChecker : checker;
        try {
            return passwords
                    .admitsWithoutBcrypt(authorization)
                    .map(CompletableFuture::completedFuture)
                    .orElseGet(() -> CompletableFuture.supplyAsync(() -> passwords.admits(authorization), executor));
        } catch (RejectedExecutionException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private static ExecutorService newChecker() {
        return new ThreadPoolExecutor(
                1,
                1,
                0,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(MAX_WAITING_CHECKS),
                Thread.ofPlatform().name("passwords").daemon().factory());
    }

    /**
     * Reads the files again if one has changed. Only one thread may call it. A configuration that is broken, or half written so
     * that it would drop TLS or every password, leaves the last good one in force.
     */
    public void refresh() {
        List<?> now = config.files().stream().map(OptionalFiles::stamp).toList();
        if (now.equals(stamps)) {
            return;
        }
        try {
            WebConfig fresh = WebConfig.load(config.files().getFirst());
            if (fresh.tls().isPresent() != config.tls().isPresent()
                    || (fresh.passwords().isEmpty() && !config.passwords().isEmpty())) {
                throw new BadInputException("turning TLS on or off, or removing every user, needs a restart");
            }
            config = fresh;
            stamps = now;
            lastWarning = "";
        } catch (BadInputException e) {
            if (!lastWarning.equals(e.getMessage())) {
                lastWarning = String.valueOf(e.getMessage());
                LOG.warn("the last good web configuration stays in force: {}", lastWarning);
            }
        }
    }

    @Override
    public void close() {
        checker.shutdownNow();
        healthChecker.shutdownNow();
    }
}
