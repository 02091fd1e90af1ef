package dev.alterflow.activities.jobs.store;

import com.google.common.base.Throwables;
import com.mysql.cj.jdbc.MysqlDataSource;
import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;

/** Creates or migrates the metadata tables, one node at a time. */
final class Migrations {
  /**
   * Flyway decides whether the schema is new before it takes its own lock. This one covers that.
   */
  static final String TAKE_TURN =
      "SELECT GET_LOCK(CONCAT('alterflow.migrate.', HEX(CRC32(DATABASE()))), 1)";

  /** A holder that takes longer is past that decision, and Flyway's lock does the rest. */
  private static final int MOST_SECONDS = 60;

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
      awaitTurn(session);
      migrate(login, schema);
      return schema;
    } catch (MySqlException e) {
      throw new AlterflowException(
          ErrorCode.UNAVAILABLE,
          "Cannot connect to the metadata server as " + login + ": " + e.getMessage(),
          e);
    }
  }

  private static void awaitTurn(TargetSession session) {
    for (int seconds = 0; seconds < MOST_SECONDS; seconds++) {
      if ("1".equals(session.one(TAKE_TURN).textOrNull(0))) {
        return;
      }
    }
  }

  private static void migrate(Login login, String schema) {
    MysqlDataSource source = new MysqlDataSource();
    source.setUrl(login.url());
    source.setUser(login.user());
    source.setPassword(login.password());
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
