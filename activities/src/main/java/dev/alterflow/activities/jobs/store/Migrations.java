package dev.alterflow.activities.jobs.store;

import com.google.common.base.Throwables;
import dev.alterflow.activities.mysql.Connections;
import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.ServerFacts;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import java.util.Properties;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;

/** Creates or migrates the metadata tables, one node at a time. */
final class Migrations {
  /**
   * Flyway decides whether the schema is new before it takes its own lock. Without this lock, a
   * node could see the first tables of another node and misjudge the schema.
   */
  static final String TAKE_LOCK =
      "SELECT GET_LOCK(CONCAT('alterflow.migrate.', HEX(CRC32(DATABASE()))), 1)";

  /** A holder that takes longer is past that decision, and Flyway's lock does the rest. */
  private static final int LOCK_TIMEOUT_SECONDS = 60;

  /** The store's upserts use a row alias, INSERT ... AS new, which MySQL 8.0.19 introduced. */
  private static final int OLDEST_VERSION = 80019;

  private Migrations() {}

  /** Returns the schema's name. */
  static String apply(Login login) {
    try (TargetSession session = TargetSession.open(login)) {
      String schema = session.one("SELECT DATABASE()").textOrNull(0);
      if (schema == null) {
        throw new AlterflowException(
            ErrorCode.INVALID_REQUEST,
            "metadata.url must name a schema, as in jdbc:mysql://HOST:3306/alterflow");
      }
      requireVersion(session.one("SELECT @@version").text(0), ServerFacts.read(session).version());
      awaitLock(session);
      migrate(login, schema);
      return schema;
    } catch (MySqlException e) {
      throw new AlterflowException(
          ErrorCode.UNAVAILABLE,
          "Cannot connect to the metadata server as " + login + ": " + e.getMessage(),
          e);
    }
  }

  static void requireVersion(String text, int version) {
    if (version < OLDEST_VERSION || text.contains("MariaDB")) {
      throw new AlterflowException(
          ErrorCode.UNSUPPORTED_SERVER,
          "The metadata server is " + text + "; point metadata.url at MySQL 8.0.19 or later");
    }
  }

  private static void awaitLock(TargetSession session) {
    for (int seconds = 0; seconds < LOCK_TIMEOUT_SECONDS; seconds++) {
      if ("1".equals(session.one(TAKE_LOCK).textOrNull(0))) {
        return;
      }
    }
  }

  private static void migrate(Login login, String schema) {
    Properties properties = login.driverProperties();
    // A long history may take hours to migrate, and Flyway tracks the session's state itself.
    properties.setProperty("socketTimeout", "0");
    properties.setProperty("useLocalSessionState", "false");
    Connections source = new Connections(login, properties, MetadataSession::setUp);
    try {
      Flyway.configure()
          .dataSource(source)
          .table("ddl_migration")
          .baselineOnMigrate(true)
          .baselineVersion("0")
          .load()
          .migrate();
    } catch (FlywayException e) {
      String cause =
          String.valueOf(Throwables.getRootCause(e).getMessage()).replaceAll("\\s+", " ");
      throw new AlterflowException(
          ErrorCode.UNAVAILABLE, "Cannot migrate the metadata schema " + schema + ": " + cause, e);
    }
  }
}
