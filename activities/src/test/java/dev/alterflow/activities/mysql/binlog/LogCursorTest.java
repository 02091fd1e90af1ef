package dev.alterflow.activities.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Offsets that no test can afford to reach on a server. */
@Tag("unit")
class LogCursorTest {
  private static final long FOUR_GIGABYTES = 1L << 32;

  @Test
  void offsetsGoOnBeyondFourGigabytesAndAStartThereIsSkippedTo() {
    LogPosition start = new LogPosition("server", "binlog.000001", FOUR_GIGABYTES + 100, null);
    LogCursor cursor = new LogCursor(Boundary.first(start), "server");
    cursor.rotate(start.file(), 4);
    cursor.moveTo(FOUR_GIGABYTES - 50);
    assertThat(cursor.isAlreadyApplied()).isTrue();
    assertThat(cursor.boundary()).isEmpty();

    cursor.moveTo(100);
    assertThat(cursor.isAlreadyApplied()).isFalse();
    assertThat(cursor.boundary().map(Boundary::position)).contains(start);
  }

  @Test
  void filesAreOrderedByTheirNumbers() {
    LogPosition position = new LogPosition("server", "binlog.1000000", 4, null);
    assertThat(position.isAfter("binlog.999999", 500)).isTrue();
    assertThat(position.isAfter("binlog.1000001", 0)).isFalse();
  }
}
