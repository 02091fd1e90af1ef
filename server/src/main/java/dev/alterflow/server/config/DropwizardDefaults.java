package dev.alterflow.server.config;

import ch.qos.logback.classic.spi.ILoggingEvent;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.dropwizard.core.cli.ServerCommand;
import io.dropwizard.logging.common.AbstractAppenderFactory;
import io.dropwizard.logging.common.AppenderFactory;
import io.dropwizard.logging.common.DefaultLoggingFactory;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Where Alterflow's defaults differ from Dropwizard's: loopback only, and a quiet log. */
final class DropwizardDefaults {
  /** These narrate their start-up at INFO, and at DEBUG some print headers, tokens included. */
  private static final List<String> VERBOSE_LIBRARIES =
      List.of(
          "com.zaxxer.hikari",
          "io.dropwizard",
          "io.grpc",
          "io.swagger",
          "io.temporal",
          "org.eclipse.jetty",
          "org.flywaydb",
          "org.glassfish",
          "org.hibernate",
          "org.jooq");

  private static final Set<String> QUIET_LEVELS = Set.of("WARN", "ERROR", "OFF", "FALSE");

  private DropwizardDefaults() {}

  /** Adds what the file leaves out. */
  static void fillIn(ObjectNode file) {
    ObjectNode server = section(file, "server");
    if (server.path("type").asText().equals("simple")) {
      if (!server.hasNonNull("connector")) {
        onLoopback(server.putObject("connector"), 8080);
      }
    } else {
      if (!server.hasNonNull("applicationConnectors")) {
        onLoopback(server.putArray("applicationConnectors").addObject(), 8080);
      }
      if (!server.hasNonNull("adminConnectors")) {
        onLoopback(server.putArray("adminConnectors").addObject(), 8081);
      }
    }
    if (!server.hasNonNull("requestLog")) {
      server.putObject("requestLog").putArray("appenders");
    }
    ObjectNode logging = section(file, "logging");
    if (!logging.path("type").asText("default").equals("default")) {
      return;
    }
    ObjectNode loggers = section(logging, "loggers");
    // It logs a stack trace for a failed start, which the node then reports in one line.
    loggers.putIfAbsent(ServerCommand.class.getName(), loggers.textNode("OFF"));
    if (!QUIET_LEVELS.contains(logging.path("level").asText().toUpperCase(Locale.ROOT))) {
      VERBOSE_LIBRARIES.forEach(name -> loggers.putIfAbsent(name, loggers.textNode("WARN")));
      // It prints a stack trace for each job that fails.
      loggers.putIfAbsent(
          "io.temporal.internal.sync.WorkflowExecutionHandler", loggers.textNode("ERROR"));
    }
  }

  /** Gives Alterflow's log format to each appender that has none of its own. */
  static void setLogFormat(AlterflowConfiguration configuration) {
    if (configuration.getLoggingFactory() instanceof DefaultLoggingFactory logging) {
      for (AppenderFactory<ILoggingEvent> factory : logging.getAppenders()) {
        if (factory instanceof AbstractAppenderFactory<ILoggingEvent> appender
            && appender.getLogFormat() == null
            && appender.getLayout() == null) {
          appender.setLayout((context, zone) -> new LogLayout(zone.toZoneId()));
        }
      }
    }
  }

  private static ObjectNode section(ObjectNode parent, String name) {
    JsonNode section = parent.path(name);
    if (section instanceof ObjectNode object) {
      return object;
    }
    if (!section.isMissingNode() && !section.isNull()) {
      throw new Key(name).refusal("must be an object");
    }
    return parent.putObject(name);
  }

  private static void onLoopback(ObjectNode connector, int port) {
    connector.put("type", "http").put("bindHost", "127.0.0.1").put("port", port);
  }
}
