package dev.alterflow.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("unit")
class LogLayoutTest {
  private final LogLayout layout = new LogLayout(ZoneOffset.UTC);

  @Test
  void showsTheJobWhereThereIsOne() {
    assertThat(layout.doLayout(event("Done", Map.of("job", "42"))))
        .isEqualTo("1970-01-01T00:00:00.000Z INFO  job=42 Publish: Done\n");
    assertThat(layout.doLayout(event("Done", Map.of())))
        .isEqualTo("1970-01-01T00:00:00.000Z INFO  Publish: Done\n");
  }

  @Test
  void usersTextCannotForgeALine() {
    LoggingEvent event = event("a\r\nforged\u001b[2J\u2028", Map.of());
    event.setThrowableProxy(new ThrowableProxy(new IllegalStateException("b\rforged\u001b[2J")));

    List<String> lines = layout.doLayout(event).lines().toList();

    assertThat(lines.get(0)).endsWith("a\\r\\nforged\\u001b[2J\\u2028");
    assertThat(lines.subList(1, lines.size()))
        .contains("! forged\\u001b[2J")
        .allMatch(line -> line.startsWith("! "));
  }

  private static LoggingEvent event(String message, Map<String, String> context) {
    LoggingEvent event = new LoggingEvent();
    event.setInstant(Instant.EPOCH);
    event.setLevel(Level.INFO);
    event.setLoggerName("dev.alterflow.Publish");
    event.setMessage(message);
    event.setMDCPropertyMap(context);
    return event;
  }
}
