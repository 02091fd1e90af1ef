package dev.alterflow.server.gateway.signin;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Bytes;
import io.grpc.netty.shaded.io.netty.handler.ssl.JdkSslContext;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContextBuilder;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslProvider;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.HexFormat;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.security.auth.x500.X500Principal;

/** The gateway's certificate and keys. Like MySQL, it makes up those that it is not given. */
public final class OwnKeys {
  private static final int INTEGER = 0x02;
  private static final int BIT_STRING = 0x03;
  private static final int UTC_TIME = 0x17;
  private static final int GENERALIZED_TIME = 0x18;
  private static final int SEQUENCE = 0x30;
  private static final byte[] VERSION_3 = HexFormat.of().parseHex("a003020102");
  private static final byte[] SHA256_WITH_RSA =
      HexFormat.of().parseHex("300d06092a864886f70d01010b0500");

  private static final Supplier<KeyPair> RSA = Suppliers.memoize(OwnKeys::generate);

  private static final Supplier<SSLContext> SELF_SIGNED = Suppliers.memoize(OwnKeys::signOwn);

  private OwnKeys() {}

  /** Reads a PEM certificate chain and its unencrypted PKCS#8 key. */
  public static SSLContext certified(File certificate, File key) throws SSLException {
    return context(SslContextBuilder.forServer(certificate, key));
  }

  /** Returns this process's own certificate. It encrypts, but proves nothing to a client. */
  public static SSLContext selfSigned() {
    return SELF_SIGNED.get();
  }

  private static SSLContext signOwn() {
    KeyPair keys = generate();
    try {
      return context(SslContextBuilder.forServer(keys.getPrivate(), certificate(keys)));
    } catch (GeneralSecurityException | SSLException e) {
      throw new IllegalStateException("Cannot make a certificate", e);
    }
  }

  /** The keys under which a client without TLS sends its password. */
  static KeyPair rsa() {
    return RSA.get();
  }

  static byte[] pem(PublicKey key) {
    String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(key.getEncoded());
    return ("-----BEGIN PUBLIC KEY-----\n" + lines + "\n-----END PUBLIC KEY-----\n")
        .getBytes(US_ASCII);
  }

  private static SSLContext context(SslContextBuilder builder) throws SSLException {
    return ((JdkSslContext) builder.sslProvider(SslProvider.JDK).build()).context();
  }

  private static KeyPair generate() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(2048);
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JVM has RSA", e);
    }
  }

  /** The JDK reads certificates but has no API to write one. RFC 5280 gives these fields. */
  private static X509Certificate certificate(KeyPair keys) throws GeneralSecurityException {
    byte[] name = new X500Principal("CN=Alterflow gateway").getEncoded();
    byte[] validity =
        der(
            SEQUENCE,
            der(UTC_TIME, "200101000000Z".getBytes(US_ASCII)),
            der(GENERALIZED_TIME, "99991231235959Z".getBytes(US_ASCII)));
    byte[] serial = der(INTEGER, new byte[] {1});
    byte[] content =
        der(
            SEQUENCE,
            VERSION_3,
            serial,
            SHA256_WITH_RSA,
            name,
            validity,
            name,
            keys.getPublic().getEncoded());
    Signature signer = Signature.getInstance("SHA256withRSA");
    signer.initSign(keys.getPrivate());
    signer.update(content);
    byte[] signed =
        der(SEQUENCE, content, SHA256_WITH_RSA, der(BIT_STRING, new byte[1], signer.sign()));
    return (X509Certificate)
        CertificateFactory.getInstance("X.509")
            .generateCertificate(new ByteArrayInputStream(signed));
  }

  /** Encodes a value of under 128 bytes, or of 256 to 65535, which covers those above. */
  private static byte[] der(int tag, byte[]... parts) {
    byte[] content = Bytes.concat(parts);
    int length = content.length;
    return Bytes.concat(
        length < 128
            ? new byte[] {(byte) tag, (byte) length}
            : new byte[] {(byte) tag, (byte) 0x82, (byte) (length >> 8), (byte) length},
        content);
  }
}
