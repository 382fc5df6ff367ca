package io.ttcensus.agent.io;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code HOST:PORT}, {@code [IPV6]:PORT}, or {@code :PORT} for every interface. Port 0 takes any free one. */
public record ListenAddress(String host, int port) {
    public static final String DEFAULT = "127.0.0.1:10400";
    private static final Pattern FORM = Pattern.compile("(\\[[0-9a-fA-F:.]+]|[\\w.-]*):(\\d{1,5})");

    public static Optional<ListenAddress> parse(String text) {
        Matcher form = FORM.matcher(text);
        return form.matches() && Integer.parseInt(form.group(2)) <= 0xFFFF
                ? Optional.of(new ListenAddress(form.group(1), Integer.parseInt(form.group(2))))
                : Optional.empty();
    }

    /** The URL for a client on this host. */
    public String url() {
        return "http://" + (Set.of("", "0.0.0.0", "[::]").contains(host) ? "127.0.0.1" : host) + ":" + port;
    }

    public InetSocketAddress resolve() throws UnknownHostException {
        return host.isEmpty()
                ? new InetSocketAddress(port)
                : new InetSocketAddress(InetAddress.getAllByName(host)[0], port);
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
