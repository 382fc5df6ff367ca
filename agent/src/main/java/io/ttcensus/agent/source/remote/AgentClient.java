package io.ttcensus.agent.source.remote;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.BadJsonException;
import io.ttcensus.agent.io.Json;
import io.ttcensus.agent.io.ListenAddress;
import io.ttcensus.agent.report.HistoryJson;
import io.ttcensus.agent.report.Report;
import io.ttcensus.agent.report.ReportJson;
import io.ttcensus.agent.report.ReportSize;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;

/** Fetches a running agent's reports and its history. */
public final class AgentClient {
    private static final String REPORT = "/api/v1/census";
    private static final String HISTORY = "/api/v1/history";
    private static final Pattern ANY_PAGE = Pattern.compile(
            "(/metrics|" + REPORT + "|" + HISTORY + "(?<entry>/[^/?#]+)?)?/?(?<query>\\?[^#]*)?(#.*)?$");
    private static final int CONNECT_MILLIS = 5_000;
    private static final int READ_MILLIS = 30_000;

    /** A month of a large mesh takes minutes to add up. */
    private static final int HISTORY_READ_MILLIS = 600_000;

    /** USER:PASSWORD@ in a URL, the same with a slash in the password, and the same before HOST:PORT. */
    private static final Pattern CREDENTIALS = Pattern.compile(
            "(?<=://)[^/]*@|(?<=://)[^/:\\[]*:(?!\\d+/).*@|(?<=^|=)[^/:=]*:(?!//).*@(?=[^/]+:\\d+$)", Pattern.DOTALL);

    /** Selects the recent window or the totals, with or without the steps' timelines. */
    public record Query(boolean recent, boolean timelines, boolean inside) {
        public static final Query TOTALS = new Query(false, false);

        /** Of a period, only the entries that lie wholly inside it. */
        public static final Query INSIDE = new Query(false, false, true);

        public Query(boolean recent, boolean timelines) {
            this(recent, timelines, false);
        }

        private String text() {
            return recent || timelines
                    ? "?window=" + (recent ? "recent" : "all") + (timelines ? "&steps=all" : "")
                    : "";
        }
    }

    @FunctionalInterface
    private interface Parser<T> {
        T parse(Reader text, String name) throws IOException;
    }

    private AgentClient() {}

    /** Removes the user and the password from an address in an argument. They are never sent. */
    public static String withoutCredentials(String argument) {
        return CREDENTIALS.matcher(argument).replaceFirst("");
    }

    /** The URL for an address that is given as a URL or as HOST:PORT, which a route of the API may follow. */
    public static Optional<String> urlOf(String address) {
        int page = address.contains("/api/") ? address.indexOf("/api/") : address.length();
        return address.matches("(?is)https?://.*")
                ? Optional.of(address)
                : ListenAddress.parse(address.substring(0, page)).map(agent -> agent.url() + address.substring(page));
    }

    public static boolean isPeriod(String address) {
        return address.contains(HISTORY + "/period");
    }

    /** Narrows the address of a period to one workload, so that the others add no warning and no time covered. */
    public static String narrowed(String address, Optional<String> workload) {
        return workload.filter(_ -> isPeriod(address) && !address.matches(".*[?&]workload=.*"))
                .map(name -> address + (address.contains("?") ? "&" : "?") + "workload="
                        + URLEncoder.encode(name, StandardCharsets.UTF_8))
                .orElse(address);
    }

    /** The URL of the history of the agent at that address. */
    public static String historyOf(String address) {
        return urlOf(address)
                .map(url -> ANY_PAGE.matcher(url).replaceFirst("") + HISTORY)
                .orElseThrow(() -> new BadInputException("only an agent has a history, and " + address
                        + " is not the address of one: write it as http://HOST:PORT"));
    }

    public static HistoryJson fetchHistory(String url, Optional<String> credentials) {
        return get(url, url.replaceFirst("\\?.*", ""), credentials, (text, name) -> {
            try {
                return Json.read(text, HistoryJson.class);
            } catch (BadJsonException e) {
                throw new BadInputException(
                        name + " is no history, since " + e.getMessage() + ": give the address of a ttcensus agent");
            }
        });
    }

    /** {@code address} may be that of an entry, of a period or of any other of the agent's pages, and {@code credentials} are USER:PASSWORD. */
    public static Report fetch(String address, Optional<String> credentials, Query query) {
        Report report = request(address, credentials, query);
        // Replays are explained from the timelines.
        boolean needsTimelines = !query.timelines
                && report.census().workloads().stream()
                        .anyMatch(workload -> !workload.replays().causes().isEmpty()
                                && !workload.log().records().isEmpty());
        return needsTimelines ? request(address, credentials, new Query(query.recent, true, query.inside)) : report;
    }

    private static Report request(String address, Optional<String> credentials, Query query) {
        MatchResult page = ANY_PAGE.matcher(address).results().findFirst().orElseThrow();
        String agent = address.substring(0, page.start());
        if (page.group("entry") == null) {
            return get(agent + REPORT + query.text(), address, credentials, ReportJson::read);
        }
        if (query.recent) {
            throw new BadInputException("--recent is of what runs now, and not of the history: leave it out");
        }
        String given = Objects.requireNonNullElse(page.group("query"), "?");
        return get(
                agent
                        + HISTORY
                        + page.group("entry")
                        + given
                        + (query.timelines ? "&steps=all" : "")
                        + (query.inside ? "&inside=true" : ""),
                address,
                credentials,
                ReportJson::read);
    }

    private static <T> T get(String urlAndQuery, String address, Optional<String> credentials, Parser<T> parser) {
        String url = urlAndQuery.replaceFirst("\\?.*", "");
        HttpURLConnection connection = null;
        try {
            connection = (HttpURLConnection) URI.create(urlAndQuery).toURL().openConnection();
            connection.setConnectTimeout(CONNECT_MILLIS);
            connection.setReadTimeout(url.contains(HISTORY + "/") ? HISTORY_READ_MILLIS : READ_MILLIS);
            connection.setInstanceFollowRedirects(false);
            if (credentials.isPresent()) {
                connection.setRequestProperty(
                        "Authorization",
                        "Basic "
                                + Base64.getEncoder()
                                        .encodeToString(credentials.get().getBytes(StandardCharsets.UTF_8)));
            }
            if (connection.getResponseCode() == HttpURLConnection.HTTP_UNAUTHORIZED) {
                throw new BadInputException(url + " requires a password: set TTCENSUS_BASIC_AUTH to USER:PASSWORD");
            }
            if (connection.getResponseCode() >= HttpURLConnection.HTTP_INTERNAL_ERROR) {
                throw new BadInputException(
                        url + " failed with status " + connection.getResponseCode() + ": the agent's log says why");
            }
            if (url.contains(HISTORY)
                    && connection.getErrorStream() != null
                    && String.valueOf(connection.getContentType()).startsWith("text/plain")) {
                throw new BadInputException(url + " says: "
                        + new String(connection.getErrorStream().readNBytes(400), StandardCharsets.UTF_8).strip());
            }
            if (connection.getResponseCode() != HttpURLConnection.HTTP_OK) {
                throw new BadInputException(url + " answered with status " + connection.getResponseCode()
                        + ": give the address of a ttcensus agent");
            }
            ReportSize.check(connection.getContentLengthLong(), url);
            return parser.parse(new InputStreamReader(connection.getInputStream(), StandardCharsets.UTF_8), url);
        } catch (IllegalArgumentException e) {
            throw new BadInputException(address + " is not a valid address: write it as http://HOST:PORT");
        } catch (IOException e) {
            throw BadInputException.cannot(
                    "reach an agent at " + address,
                    e,
                    switch (e) {
                        case SSLException _ ->
                            "for a private certificate authority, set TTCENSUS_JAVA_OPTS=-Djavax.net.ssl.trustStore=FILE";
                        case ConnectException _, UnknownHostException _ ->
                            "check the address, or start one with \"ttcensus serve\"";
                        default -> "check that it is running, and write https:// if it has TLS";
                    });
        } finally {
            if (connection != null) {
                connection.disconnect();
            }
        }
    }
}
