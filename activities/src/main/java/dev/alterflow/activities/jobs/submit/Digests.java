package dev.alterflow.activities.jobs.submit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.alterflow.api.Json;
import org.jspecify.annotations.Nullable;

/** The digests of idempotency keys and of their requests. They are stored, so never change them. */
public final class Digests {
  private Digests() {}

  /** Returns the SHA-256 of the parts as a JSON array. */
  public static String of(@Nullable Object... parts) {
    return Hashing.sha256().hashString(Json.write(parts), UTF_8).toString();
  }
}
