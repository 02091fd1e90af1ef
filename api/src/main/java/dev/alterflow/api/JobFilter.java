package dev.alterflow.api;

import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs to list, newest first. A field that is null matches every job.
 *
 * @param table a table's name, alone or with its database as in {@code shop.orders}
 * @param before only jobs with a lower id
 * @param since only jobs that were submitted at this time or later
 * @param until only jobs that were submitted before this time
 */
public record JobFilter(
    @Nullable String target,
    @Nullable String database,
    @Nullable String table,
    @Nullable JobState state,
    @Nullable String submissionId,
    @Nullable Long before,
    int limit,
    @Nullable Instant since,
    @Nullable Instant until) {
  public static final int DEFAULT_LIMIT = 100;
  public static final int MAX_LIMIT = 1000;
  public static final JobFilter ALL =
      new JobFilter(null, null, null, null, null, null, DEFAULT_LIMIT);

  public JobFilter {
    if (limit < 1 || limit > MAX_LIMIT) {
      throw new AlterflowException(
          ErrorCode.INVALID_REQUEST, "The limit must be from 1 to " + MAX_LIMIT + ", not " + limit);
    }
  }

  /** Matches jobs whenever they were submitted. */
  public JobFilter(
      @Nullable String target,
      @Nullable String database,
      @Nullable String table,
      @Nullable JobState state,
      @Nullable String submissionId,
      @Nullable Long before,
      int limit) {
    this(target, database, table, state, submissionId, before, limit, null, null);
  }

  /** Reads an ISO 8601 time, or a date, which stands for the start of that day in UTC. */
  public static Instant parseSince(String text) {
    return parse("since", text, 0);
  }

  /** Reads an ISO 8601 time, or a date, which stands for the end of that day in UTC. */
  public static Instant parseUntil(String text) {
    return parse("until", text, 1);
  }

  private static Instant parse(String name, String text, int daysAfterDate) {
    try {
      OffsetDateTime time =
          text.contains("T")
              ? OffsetDateTime.parse(text)
              : LocalDate.parse(text).atStartOfDay().atOffset(ZoneOffset.UTC);
      // MySQL refuses to compare a DATETIME with a time that its type cannot hold.
      if (time.getYear() < 1970 || time.getYear() > 9998) {
        throw notATime(name, text);
      }
      return time.plusDays(text.contains("T") ? 0 : daysAfterDate).toInstant();
    } catch (DateTimeParseException e) {
      throw notATime(name, text);
    }
  }

  private static AlterflowException notATime(String name, String text) {
    return new AlterflowException(
        ErrorCode.INVALID_REQUEST,
        "'%s' must be a date such as 2026-01-31 or a time such as 2026-01-31T22:00:00Z, in the years 1970 to 9998, not '%s'"
            .formatted(name, text));
  }
}
