package dev.alterflow.activities.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("unit")
class CapacityTest {
  @ParameterizedTest
  @CsvSource({"1, 2", "2, 2", "3, 3", "7, 7", "64, 16"})
  void limitSettlesWhereAnotherConnectionAddsNothing(int cores, int expected) {
    ConnectionLimit limit = new ConnectionLimit();

    assertThat(usualValue(limit, connections -> Math.min(connections, cores))).isEqualTo(expected);
    // The application has taken the cores.
    assertThat(usualValue(limit, connections -> 1)).isEqualTo(ConnectionLimit.MIN);
  }

  @Test
  void copiesAndBuildsShareTheConnections() {
    Capacity capacity = new Capacity();
    try (Capacity.Share first = capacity.join()) {
      assertThat(first.connections()).isEqualTo(3);
      try (Capacity.Share second = capacity.join()) {
        assertThat(List.of(first.connections(), second.connections())).containsExactly(2, 2);
        assertThat(first.isAlone()).isFalse();
      }
      assertThat(capacity.startBuild(false)).isTrue();
      assertThat(capacity.startBuild(false)).isFalse();
      assertThat(capacity.startBuild(true)).isTrue();
      assertThat(first.connections()).isEqualTo(1);
      capacity.endBuild();
      assertThat(first.connections()).isEqualTo(2);
    }
  }

  @Test
  void chunkStartsOnlyAfterThePauseForANewJob() {
    Capacity capacity = new Capacity();
    try (Capacity.Share share = capacity.join()) {
      long submitted = System.nanoTime();
      capacity.giveWay();

      long started = share.inTurn(System::nanoTime);

      assertThat(Duration.ofNanos(started - submitted)).isGreaterThanOrEqualTo(Capacity.PAUSE);
    }
  }

  /** Runs a hundred periods, and returns the median limit of the last thirty. */
  private static int usualValue(ConnectionLimit limit, IntToDoubleFunction rate) {
    List<Integer> values = new ArrayList<>();
    double before = rate.applyAsDouble(limit.value());
    for (int period = 0; period < 100; period++) {
      double now = rate.applyAsDouble(limit.value());
      values.add(limit.value());
      limit.endPeriod(now / before, 16);
      before = now;
    }
    return values.stream().skip(70).sorted().toList().get(15);
  }
}
