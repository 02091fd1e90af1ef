package dev.alterflow.server;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.management.JMException;
import javax.management.ObjectName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the JVM's optimising compiler to the code that reads the binary log. All else mostly waits
 * for servers, and on two cores optimising it takes a third of a busy node's time in its first
 * minutes. A jar cannot carry flags for the JVM, so this asks the running one.
 */
public final class Compilers {
  private static final Logger LOG = LoggerFactory.getLogger(Compilers.class);

  private static final String DIRECTIVES =
      """
    [{match: ["dev/alterflow/activities/mysql/binlog/*.*", "dev/alterflow/activities/mysql/key/*.*",
              "com/sun/crypto/provider/*.*"], c2: {Exclude: false}},
     {match: "*.*", c2: {Exclude: true}}]
    """;

  private Compilers() {}

  /** Returns whether this JVM took the advice. The node works either way. */
  public static boolean optimiseOnlyTheLogReader() {
    try {
      Path file = Files.createTempFile("alterflow-compilers", ".json");
      try {
        Files.writeString(file, DIRECTIVES);
        Object answer =
            ManagementFactory.getPlatformMBeanServer()
                .invoke(
                    new ObjectName("com.sun.management:type=DiagnosticCommand"),
                    "compilerDirectivesAdd",
                    new Object[] {new String[] {file.toString()}},
                    new String[] {String[].class.getName()});
        return String.valueOf(answer).contains("directives added");
      } finally {
        Files.delete(file);
      }
    } catch (IOException | JMException e) {
      LOG.debug("This JVM takes no compiler directives", e);
      return false;
    }
  }
}
