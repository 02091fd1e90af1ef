package dev.alterflow.server.config;

import dev.alterflow.activities.testing.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;

/** A key with a self-signed certificate, as a Java key store and as PEM files. */
record SelfSigned(KeyStore store, Path certificateFile, Path keyFile) {
  static final String PASSWORD = "store-password";

  static SelfSigned create(Path folder, String name) throws IOException, GeneralSecurityException {
    Path file = folder.resolve(name + ".p12");
    Programs.run(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
            "-genkeypair",
            "-keyalg",
            "EC",
            "-alias",
            "key",
            "-dname",
            "CN=" + name,
            "-ext",
            "SAN=dns:" + name,
            "-keystore",
            file.toString(),
            "-storepass",
            PASSWORD));
    KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    return new SelfSigned(
        store,
        pem(folder.resolve(name + ".crt"), "CERTIFICATE", store.getCertificate("key").getEncoded()),
        pem(
            folder.resolve(name + ".key"),
            "PRIVATE KEY",
            store.getKey("key", PASSWORD.toCharArray()).getEncoded()));
  }

  /** Returns a key store that trusts just the certificate in this PEM file. */
  static KeyStore trusting(Path certificateFile) throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    try (InputStream text = Files.newInputStream(certificateFile)) {
      store.setCertificateEntry(
          "trusted",
          java.security.cert.CertificateFactory.getInstance("X.509").generateCertificate(text));
    }
    return store;
  }

  private static Path pem(Path file, String kind, byte[] content) throws IOException {
    return Files.writeString(
        file,
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted(kind, Base64.getMimeEncoder().encodeToString(content)));
  }
}
