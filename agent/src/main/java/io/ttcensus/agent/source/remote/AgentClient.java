package io.ttcensus.agent.source.remote;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.ListenAddress;
import io.ttcensus.agent.report.Report;
import io.ttcensus.agent.report.ReportJson;
import io.ttcensus.agent.report.ReportSize;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;

/** Fetches a running agent's report. */
public final class AgentClient {
    private static final String REPORT = "/api/v1/census";
    private static final int CONNECT_MILLIS = 5_000;
    private static final int READ_MILLIS = 30_000;

    /** USER:PASSWORD@ in a URL, the same with a slash in the password, and the same before HOST:PORT. */
    private static final Pattern CREDENTIALS = Pattern.compile(
            "(?<=://)[^/]*@|(?<=://)[^/:\\[]*:(?!\\d+/).*@|(?<=^|=)[^/:=]*:(?!//).*@(?=[^/]+:\\d+$)", Pattern.DOTALL);

    /** Selects the recent window or the totals, with or without the steps' timelines. */
    public record Query(boolean recent, boolean timelines) {
        public static final Query TOTALS = new Query(false, false);

        private String text() {
            return recent || timelines
                    ? "?window=" + (recent ? "recent" : "all") + (timelines ? "&steps=all" : "")
                    : "";
        }
    }

    private AgentClient() {}

    /** Removes the user and the password from an address in an argument. They are never sent. */
    public static String withoutCredentials(String argument) {
        return CREDENTIALS.matcher(argument).replaceFirst("");
    }

    /** The URL for an address that is given as a URL or as HOST:PORT. */
    public static Optional<String> urlOf(String address) {
        return address.matches("(?is)https?://.*")
                ? Optional.of(address)
                : ListenAddress.parse(address).map(ListenAddress::url);
    }

    /** {@code address} may be that of any of the agent's pages, and {@code credentials} are USER:PASSWORD. */
    public static Report fetch(String address, Optional<String> credentials, Query query) {
        Report report = request(address, credentials, query);
        // Replays are explained from the timelines.
        boolean needsTimelines = !query.timelines
                && report.census().workloads().stream()
                        .anyMatch(workload -> !workload.replays().causes().isEmpty()
                                && !workload.log().records().isEmpty());
        return needsTimelines ? request(address, credentials, new Query(query.recent, true)) : report;
    }

    private static Report request(String address, Optional<String> credentials, Query query) {
        String url = address.replaceFirst("(/metrics|" + REPORT + ")?/?([?#].*)?$", "") + REPORT;
        HttpURLConnection connection = null;
        try {
            connection =
                    (HttpURLConnection) URI.create(url + query.text()).toURL().openConnection();
            connection.setConnectTimeout(CONNECT_MILLIS);
            connection.setReadTimeout(READ_MILLIS);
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
            if (connection.getResponseCode() != HttpURLConnection.HTTP_OK) {
                throw new BadInputException(url + " answered with status " + connection.getResponseCode()
                        + ": give the address of a ttcensus agent");
            }
            ReportSize.check(connection.getContentLengthLong(), url);
            return ReportJson.read(new InputStreamReader(connection.getInputStream(), StandardCharsets.UTF_8), url);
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
