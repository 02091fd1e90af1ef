package dev.alterflow.activities.mysql.sql;

import dev.alterflow.activities.mysql.Target;
import dev.alterflow.api.ErrorCode;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps users' statements away from MySQL's own schemas and from Alterflow's. */
public final class ProtectedObjects {
  private static final List<String> SYSTEM_SCHEMAS =
      List.of("mysql", "sys", "information_schema", "performance_schema");
  private static final Pattern WORKING_NAME =
      Pattern.compile(Pattern.quote(Target.WORKING_PREFIX) + "\\d+_", Pattern.CASE_INSENSITIVE);

  private ProtectedObjects() {}

  /** Refuses a statement that changes a protected object or refers to one by a foreign key. */
  public static void require(Statement statement, Set<String> alsoProtectedSchemas) {
    Stream.concat(statement.changes().stream(), statement.parents().stream().map(ObjectName::of))
        .forEach(
            name -> {
              String reason = reason(name, alsoProtectedSchemas);
              if (reason != null) {
                throw Source.refusal(
                    ErrorCode.PROTECTED_OBJECT,
                    statement.line(),
                    name + " is protected: " + reason);
              }
            });
  }

  private static @Nullable String reason(ObjectName name, Set<String> alsoProtectedSchemas) {
    String schema = name.schema();
    if (SYSTEM_SCHEMAS.stream().anyMatch(schema::equalsIgnoreCase)) {
      return "the schema is MySQL's own. Use another";
    }
    if (schema.equalsIgnoreCase(Target.CONTROL_SCHEMA)
        || alsoProtectedSchemas.stream().anyMatch(schema::equalsIgnoreCase)) {
      return "Alterflow keeps its state in that schema. Use another";
    }
    if (WORKING_NAME.matcher(schema).lookingAt()
        || (name.kind() == ObjectName.Kind.TABLE
            && WORKING_NAME.matcher(name.name()).lookingAt())) {
      return "such names are kept for Alterflow's working tables."
          + " Use another name, or cancel or purge the job that made it";
    }
    return null;
  }
}
