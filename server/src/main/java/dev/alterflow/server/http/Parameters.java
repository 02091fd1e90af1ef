package dev.alterflow.server.http;

import com.google.common.primitives.Longs;
import dev.alterflow.api.AlterflowClient;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.time.Duration;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads path, query and header values. Left to Jersey, a bad one is a 404 that does not say why.
 */
final class Parameters {
  private static final long MAX_WAIT_SECONDS = AlterflowClient.MAX_WAIT.toSeconds();
  private static final Pattern IDEMPOTENCY_KEY = Pattern.compile("[ -~]{1,255}");

  private Parameters() {}

  static void checkIdempotencyKey(@Nullable String key) {
    if (key != null && !IDEMPOTENCY_KEY.matcher(key).matches()) {
      throw new AlterflowException(
          ErrorCode.INVALID_REQUEST, "The Idempotency-Key must be 1 to 255 ASCII characters");
    }
  }

  /** An empty value, as a blank form field sends it, counts as none. */
  static @Nullable String text(@Nullable String text) {
    return text == null || text.isEmpty() ? null : text;
  }

  static <T> @Nullable T optional(@Nullable String text, Function<String, T> parser) {
    return text == null || text.isEmpty() ? null : parser.apply(text);
  }

  static long number(String name, @Nullable String text, long otherwise) {
    return text == null || text.isEmpty() ? otherwise : wholeNumber(name, text);
  }

  static Duration waitLimit(@Nullable String seconds) {
    return Duration.ofSeconds(Math.min(number("wait", seconds, 0), MAX_WAIT_SECONDS));
  }

  static long wholeNumber(String name, String text) {
    Long number = Longs.tryParse(text);
    if (number == null || number < 0) {
      throw new AlterflowException(
          ErrorCode.INVALID_REQUEST,
          "'" + name + "' must be a whole number from 0 up, not '" + text + "'");
    }
    return number;
  }
}
