package io.ttcensus.agent.http.security;

import io.netty.handler.ssl.SslContext;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;

/**
 * Loads certificates and keys with Netty's protected methods. Netty's builder would load them too, but would not check
 * that the key matches its certificate.
 */
abstract class Keys extends SslContext {
    private Keys() {}

    static X509Certificate[] certificates(String pem) throws GeneralSecurityException {
        try {
            return toX509Certificates(bytesOf(pem));
        } catch (CertificateException e) {
            throw new GeneralSecurityException("a certificate file has no certificate in PEM, or a damaged one", e);
        }
    }

    static PrivateKey keyOf(X509Certificate certificate, String pem) throws GeneralSecurityException {
        PublicKey publicKey = certificate.getPublicKey();
        try {
            // Netty returns a Bouncy Castle key, and the JDK's TLS needs one from its own provider.
            PrivateKey key = KeyFactory.getInstance(publicKey.getAlgorithm())
                    .generatePrivate(new PKCS8EncodedKeySpec(
                            toPrivateKey(bytesOf(pem), null).getEncoded()));
            if (belongTogether(key, publicKey)) {
                return key;
            }
        } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
            throw new GeneralSecurityException(
                    "the key is not a private key in PEM, has a passphrase, or is not of its certificate's kind", e);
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

    private static InputStream bytesOf(String pem) {
        return new ByteArrayInputStream(pem.getBytes(StandardCharsets.UTF_8));
    }
}
