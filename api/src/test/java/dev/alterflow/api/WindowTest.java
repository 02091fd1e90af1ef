package dev.alterflow.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In 2027, Berlin's clocks skip 02:00-03:00 on Sunday 28 March, and repeat it on 31 October. */
@Tag("unit")
class WindowTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Mon-Fri 22:00-05:00 Europe/Berlin | 2027-01-04T02:00:00Z | 2027-01-04T21:00:00Z | 2027-01-05T04:00:00Z
          Mon-Fri 22:00-05:00 Europe/Berlin | 2027-01-08T12:00:00Z | 2027-01-08T21:00:00Z | 2027-01-09T04:00:00Z
          Mon-Fri 22:00-05:00 Europe/Berlin | 2027-01-09T04:00:00Z | 2027-01-11T21:00:00Z | 2027-01-12T04:00:00Z
          fri-mon 9:00-10:00 UTC            | 2027-01-09T10:00:00Z | 2027-01-10T09:00:00Z | 2027-01-10T10:00:00Z
          Sat, Sunday 00:00-24:00 +05:30    | 2027-01-04T00:00:00Z | 2027-01-08T18:30:00Z | 2027-01-10T18:30:00Z
          22:00-00:00 UTC                   | 2027-01-04T00:00:00Z | 2027-01-04T22:00:00Z | 2027-01-05T00:00:00Z
          22:00-05:00 Europe/Berlin         | 2027-03-27T12:00:00Z | 2027-03-27T21:00:00Z | 2027-03-28T03:00:00Z
          22:00-05:00 Europe/Berlin         | 2027-10-30T12:00:00Z | 2027-10-30T20:00:00Z | 2027-10-31T04:00:00Z
          02:30-04:00 Europe/Berlin         | 2027-03-27T12:00:00Z | 2027-03-28T01:00:00Z | 2027-03-28T02:00:00Z
          Sun 02:00-03:00 Europe/Berlin     | 2027-03-21T02:00:00Z | 2027-04-04T00:00:00Z | 2027-04-04T01:00:00Z
          02:15-02:45 Europe/Berlin         | 2027-10-31T00:45:00Z | 2027-10-31T01:15:00Z | 2027-10-31T01:45:00Z
          01:00-02:30 Europe/Berlin         | 2027-10-31T00:30:00Z | 2027-10-31T01:00:00Z | 2027-10-31T01:30:00Z
          """)
  void opensAndClosesByTheZonesClocks(String text, Instant closed, Instant opens, Instant closes) {
    Window window = Window.parse(text);

    assertThat(window.nextOpening(closed)).isEqualTo(opens);
    for (Instant time = closed; !time.isAfter(closes); time = time.plusSeconds(30)) {
      assertThat(window.isOpen(time))
          .as("open at %s", time)
          .isEqualTo(!time.isBefore(opens) && time.isBefore(closes));
    }
  }

  /** Santiago changes its clocks at midnight, and Lord Howe by half an hour. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "Sat 23:30-00:30 America/Santiago",
        "Sun 00:00-00:30 America/Santiago",
        "Sun 01:45-02:15 Australia/Lord_Howe"
      })
  void foretellsEveryOpeningOfAYear(String text) {
    Window window = Window.parse(text);
    Duration step = Duration.ofMinutes(15);
    Instant lastClosing = Instant.parse("2027-01-01T00:00:00Z");
    Instant end = lastClosing.plus(Duration.ofDays(365));
    int openings = 0;

    for (Instant time = lastClosing; time.isBefore(end); time = time.plus(step)) {
      if (window.isOpen(time) && !window.isOpen(time.minus(step))) {
        assertThat(window.nextOpening(lastClosing)).isEqualTo(time);
        openings++;
      } else if (!window.isOpen(time) && window.isOpen(time.minus(step))) {
        lastClosing = time;
      }
    }

    assertThat(openings).isBetween(51, 53);
  }

  @Test
  void alwaysLiftsTheTargetsDefault() {
    JobOptions defaults = JobOptions.builder().window("22:00-05:00 UTC").build();

    assertThat(JobOptions.NONE.orElse(defaults).window()).isEqualTo("22:00-05:00 UTC");
    assertThat(
            Window.parse(JobOptions.builder().window("always").build().orElse(defaults).window()))
        .isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``                          | must be days, hours and a time zone
          nightly                     | must be days, hours and a time zone
          10pm-5am UTC                | must be days, hours and a time zone
          Mon-Fri 22:00-05:00         | needs a time zone
          Mon-Fry 22:00-05:00 UTC     | has 'Fry' where one of Mon
          Mon, 22:00-05:00 UTC        | has '' where one of Mon
          24:00-05:00 UTC             | has 24:00, which is not a time of day
          22:00-05:60 UTC             | has 05:60, which is not a time of day
          05:00-05:00 UTC             | A whole day is 00:00-24:00
          22:00-05:00 Berlin          | unknown time zone 'Berlin'
          """)
  void refusesBadText(String text, String message) {
    assertThatExceptionOfType(AlterflowException.class)
        .isThrownBy(() -> JobOptions.builder().window(text).build())
        .withMessageContaining(message)
        .matches(refusal -> refusal.is(ErrorCode.INVALID_REQUEST));
  }
}
