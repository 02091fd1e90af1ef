package dev.alterflow.server;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CompilersTest {
  @Test
  void jvmTakesTheDirectives() {
    assertThat(Compilers.optimiseOnlyTheLogReader()).isTrue();
  }
}
