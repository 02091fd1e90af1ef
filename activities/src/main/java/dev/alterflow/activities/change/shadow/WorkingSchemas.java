package dev.alterflow.activities.change.shadow;

import dev.alterflow.activities.mysql.Quote;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.catalog.Schemas;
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
    Optional<Schemas.Defaults> found = Schemas.defaults(session, model);
    found.ifPresent(
        defaults ->
            session.execute(
                "CREATE DATABASE IF NOT EXISTS "
                    + Quote.identifier(schema)
                    + " COLLATE "
                    + Quote.identifier(defaults.collation())
                    + (defaults.encrypted() ? " ENCRYPTION 'Y'" : "")));
    return found.isPresent();
  }

  /** Returns how the names of the schemas start that hold the clones of a job or a preview. */
  public static String clonePrefix(String mark) {
    return mark + "_plan";
  }

  /** Drops the schemas in which statements were tried under this mark, with their clones. */
  public static void dropClones(TargetSession session, String mark) {
    String prefix = clonePrefix(mark);
    for (String schema : Schemas.startingWith(session, prefix)) {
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
    if (Schemas.isEmpty(session, schema)) {
      session.execute("DROP DATABASE IF EXISTS " + Quote.identifier(schema));
    }
  }
}
