package io.ttcensus.agent.http.security;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Certificates and keys in PEM, in each of the forms that OpenSSL and cert-manager write. */
final class Pem {
    private static final Pattern CERTIFICATE =
            Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----");
    private static final Pattern KEY =
            Pattern.compile("-----BEGIN (RSA |EC )?PRIVATE KEY-----([A-Za-z0-9+/=\\s]+)-----END");
    private static final int SEQUENCE = 0x30;
    private static final int OCTETS = 0x04;
    private static final int TWO_LENGTH_BYTES = 0x82;

    private Pem() {}

    static X509Certificate[] certificates(String text) throws GeneralSecurityException {
        List<X509Certificate> chain = new ArrayList<>();
        for (Matcher block = CERTIFICATE.matcher(text); block.find(); ) {
            byte[] bytes = block.group().getBytes(StandardCharsets.US_ASCII);
            chain.add((X509Certificate)
                    CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(bytes)));
        }
        if (chain.isEmpty()) {
            throw new GeneralSecurityException("a certificate file has no certificate in PEM");
        }
        return chain.toArray(X509Certificate[]::new);
    }

    /** The key, which is tried against its certificate. */
    static PrivateKey keyOf(X509Certificate certificate, String text) throws GeneralSecurityException {
        Matcher block = KEY.matcher(text);
        if (!block.find()) {
            throw new GeneralSecurityException("the key is not a private key in PEM, or has a passphrase");
        }
        PublicKey publicKey = certificate.getPublicKey();
        byte[] bytes = Base64.getMimeDecoder().decode(block.group(2));
        try {
            PrivateKey key = KeyFactory.getInstance(publicKey.getAlgorithm())
                    .generatePrivate(new PKCS8EncodedKeySpec(block.group(1) == null ? bytes : wrap(bytes, publicKey)));
            if (belongTogether(key, publicKey)) {
                return key;
            }
        } catch (GeneralSecurityException e) {
            throw new GeneralSecurityException("the key is damaged, or not of its certificate's kind", e);
        }
        throw new GeneralSecurityException("the key does not belong to the certificate");
    }

    private static boolean belongTogether(PrivateKey key, PublicKey publicKey) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(
                switch (key.getAlgorithm()) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> key.getAlgorithm();
                });
        signature.initSign(key);
        byte[] signed = signature.sign();
        signature.initVerify(publicKey);
        return signature.verify(signed);
    }

    /** Java reads only PKCS #8, which is a version, the algorithm as the public key names it, and the older form. */
    private static byte[] wrap(byte[] older, PublicKey publicKey) {
        byte[] info = publicKey.getEncoded();
        int start = info[1] < 0 ? 2 + (info[1] & 0x7F) : 2;
        byte[] algorithm = Arrays.copyOfRange(info, start, start + 2 + info[start + 1]);
        return element(SEQUENCE, new byte[] {0x02, 1, 0}, algorithm, element(OCTETS, older));
    }

    private static byte[] element(int tag, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        if (length > 0xFF) {
            out.write(TWO_LENGTH_BYTES);
            out.write(length >> Byte.SIZE);
        } else if (length > 0x7F) {
            out.write(TWO_LENGTH_BYTES - 1);
        }
        out.write(length);
        Arrays.stream(parts).forEach(out::writeBytes);
        return out.toByteArray();
    }
}
