package io.ttcensus.agent.http.security;

import at.favre.lib.crypto.bcrypt.BCrypt;
import at.favre.lib.crypto.bcrypt.LongPasswordStrategies;
import io.ttcensus.agent.io.BadJsonException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** The section {@code basic_auth_users}. */
final class Passwords {
    private static final Pattern HASH = Pattern.compile("\\$2[aby]\\$(0[4-9]|[12]\\d|3[01])\\$[./A-Za-z0-9]{53}");
    private static final Pattern BASIC =
            Pattern.compile("(?i:basic) +((?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?)");
    private static final int MAX_HEADER_CHARS = 1024;

    private final Map<String, String> hashes;
    /** Each user's last accepted header, since bcrypt is far too slow to run at every scrape. */
    private final Map<String, byte[]> accepted = new ConcurrentHashMap<>();

    Passwords(Map<String, String> users) {
        users.forEach((user, hash) -> {
            if (!HASH.matcher(hash).matches()) {
                throw BadJsonException.isNot(
                        "basic_auth_users." + user, "a bcrypt hash: make one with \"htpasswd -nBC 10 ''\"");
            }
        });
        hashes = new TreeMap<>(users);
    }

    /** Whether an Authorization header is accepted, or empty if that takes a bcrypt check. */
    Optional<Boolean> admitsWithoutBcrypt(String header) {
        byte[] bytes = header.getBytes(StandardCharsets.UTF_8);
        if (hashes.isEmpty() || accepted.values().stream().anyMatch(known -> MessageDigest.isEqual(bytes, known))) {
            return Optional.of(true);
        }
        return header.length() <= MAX_HEADER_CHARS && BASIC.matcher(header).matches()
                ? Optional.empty()
                : Optional.of(false);
    }

    boolean admits(String header) {
        return admitsWithoutBcrypt(header).orElseGet(() -> {
            String[] pair = new String(
                            Base64.getDecoder().decode(header.substring(header.lastIndexOf(' ') + 1)),
                            StandardCharsets.UTF_8)
                    .split(":", 2);
            // An unknown user takes as long as a known one, so that timing does not reveal which names exist.
            String hash =
                    hashes.getOrDefault(pair[0], hashes.values().iterator().next());
            char[] password = (pair.length == 2 ? pair[1] : "").toCharArray();
            boolean verified = BCrypt.verifyer(
                            BCrypt.Version.VERSION_2A, LongPasswordStrategies.truncate(BCrypt.Version.VERSION_2A))
                    .verify(password, hash.toCharArray())
                    .verified;
            if (verified && hashes.containsKey(pair[0])) {
                accepted.put(pair[0], header.getBytes(StandardCharsets.UTF_8));
                return true;
            }
            return false;
        });
    }

    boolean isEmpty() {
        return hashes.isEmpty();
    }
}
