package dev.alterflow.activities.change.shadow;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.Row;
import dev.alterflow.activities.mysql.TargetSession;
import java.util.List;
import java.util.Optional;

/** Makes and finds the schemas that hold working tables. */
public final class WorkingSchemas {
  private WorkingSchemas() {}

  /**
   * Makes a schema with the defaults of another, which a statement can inherit.
   *
   * @return false if the model does not exist; then nothing is made
   */
  public static boolean createLike(TargetSession session, String model, String schema) {
    Optional<Row> found =
        session.first("SELECT * FROM information_schema.schemata WHERE schema_name = ?", model);
    found.ifPresent(
        row ->
            session.execute(
                "CREATE DATABASE IF NOT EXISTS "
                    + Quote.identifier(schema)
                    + " COLLATE "
                    + Quote.identifier(row.text("default_collation_name"))
                    + ("YES".equals(row.textOrNull("default_encryption"))
                        ? " ENCRYPTION 'Y'"
                        : "")));
    return found.isPresent();
  }

  public static List<String> startingWith(TargetSession session, String prefix) {
    return session
        .query(
            "SELECT schema_name FROM information_schema.schemata WHERE schema_name LIKE ? ESCAPE '|'",
            prefix.replace("_", "|_") + "%")
        .stream()
        .map(row -> row.text(0))
        .toList();
  }

  /** Returns how the names of the schemas start that hold the clones of a job or a preview. */
  public static String clonePrefix(String mark) {
    return mark + "_plan";
  }

  /** Drops the schemas in which statements were tried under this mark, with their clones. */
  public static void dropClones(TargetSession session, String mark) {
    String prefix = clonePrefix(mark);
    for (String schema : startingWith(session, prefix)) {
      if (schema.substring(prefix.length()).matches("\\d+_")) {
        dropWithClones(session, schema);
      }
    }
  }

  /** Clones in one schema may be the parents of clones in another, so foreign keys are ignored. */
  public static void dropWithClones(TargetSession session, String schema) {
    session.executeAs(
        EmptyCopy.LENIENT, null, "DROP DATABASE IF EXISTS " + Quote.identifier(schema));
  }

  /** Drops a schema unless someone has put something there. */
  static void dropIfEmpty(TargetSession session, String schema) {
    Optional<Row> empty =
        session.first(
            "SELECT 1 FROM information_schema.schemata WHERE schema_name = ?"
                + " AND NOT EXISTS (SELECT 1 FROM information_schema.tables WHERE table_schema = ?)"
                + " AND NOT EXISTS (SELECT 1 FROM information_schema.routines WHERE routine_schema = ?)"
                + " AND NOT EXISTS (SELECT 1 FROM information_schema.events WHERE event_schema = ?)",
            schema,
            schema,
            schema,
            schema);
    if (empty.isPresent()) {
      session.execute("DROP DATABASE IF EXISTS " + Quote.identifier(schema));
    }
  }
}
