package dev.alterflow.server.config;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import io.grpc.netty.shaded.io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContextBuilder;
import java.io.File;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * TLS to Temporal. The server's certificate and name are always verified.
 *
 * @param enabled true by default; {@code tls: true} and {@code tls: false} set just this
 * @param caFile the PEM certificates to trust; by default those of the JVM
 * @param certFile the PEM client certificate, where Temporal asks for one
 * @param keyFile its key, in unencrypted PKCS#8 PEM
 * @param serverName the name in the server's certificate; by default the host of the address
 */
record TlsConfiguration(
    @Nullable Boolean enabled,
    @Nullable String caFile,
    @Nullable String certFile,
    @Nullable String keyFile,
    @Nullable String serverName) {
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static TlsConfiguration of(boolean enabled) {
    return new TlsConfiguration(enabled, null, null, null, null);
  }

  /** YAML and environment variables deliver true and false as text. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static TlsConfiguration parse(String enabled) {
    if (!enabled.equals("true") && !enabled.equals("false")) {
      throw new AlterflowException(
          ErrorCode.INVALID_REQUEST, "It must be true, false or an object");
    }
    return of(enabled.equals("true"));
  }

  @Nullable SslContext context(Key key) {
    if (enabled != null && !enabled) {
      return null;
    }
    SslContextBuilder builder = GrpcSslContexts.forClient();
    if (caFile != null) {
      try {
        builder.trustManager(file(key.child("caFile"), caFile));
      } catch (IllegalArgumentException e) {
        throw key.child("caFile").refusal("holds no PEM certificate: " + caFile);
      }
    }
    try {
      if (certFile != null || keyFile != null) {
        builder.keyManager(
            file(key.child("certFile"), certFile), file(key.child("keyFile"), keyFile));
      }
      return builder.build();
    } catch (IllegalArgumentException | SSLException e) {
      throw unusableKeyPair(key);
    }
  }

  static AlterflowException unusableKeyPair(Key key) {
    return key.refusal(
        "needs a PEM certificate in certFile, and its key as unencrypted PKCS#8 PEM in keyFile"
            + " ('openssl pkcs8 -topk8 -nocrypt' converts one)");
  }

  static File file(Key key, @Nullable String name) {
    File file = new File(key.required(name));
    if (!file.isFile() || !file.canRead()) {
      throw key.refusal("names no readable file: " + name);
    }
    return file;
  }
}
