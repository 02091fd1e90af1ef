package dev.alterflow.activities.jobs.store;

import dev.alterflow.api.Json;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Converts between values and the columns that hold them. */
final class Columns {
  private Columns() {}

  static LocalDateTime time(Instant instant) {
    return LocalDateTime.ofInstant(instant.truncatedTo(ChronoUnit.MILLIS), ZoneOffset.UTC);
  }

  static LocalDateTime now() {
    return time(Instant.now());
  }

  static Instant instant(LocalDateTime time) {
    return time.toInstant(ZoneOffset.UTC);
  }

  static @Nullable Instant instantOrNull(@Nullable LocalDateTime time) {
    return time == null ? null : instant(time);
  }

  static <T> @Nullable T parse(@Nullable String json, Class<T> type) {
    return json == null ? null : Json.read(json, type);
  }

  static @Nullable String json(@Nullable Object value) {
    return value == null ? null : Json.write(value);
  }
}
