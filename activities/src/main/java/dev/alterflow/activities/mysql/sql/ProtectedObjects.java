package dev.alterflow.activities.mysql.sql;

import dev.alterflow.activities.mysql.Target;
import dev.alterflow.api.ErrorCode;
import java.text.Normalizer;
import java.util.List;
import java.util.Optional;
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

  private static final Pattern ACCENTS = Pattern.compile("\\p{M}");

  private ProtectedObjects() {}

  /**
   * Refuses a statement that changes a protected object or refers to one by a foreign key. One on
   * rows may not even read it.
   */
  public static void require(Statement statement, Set<String> alsoProtectedSchemas) {
    if (statement.type().isOnRows()) {
      statement.parts().forEach(part -> requireUnused(part, alsoProtectedSchemas));
    }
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

  /**
   * Says what protected object or file the text may use, if any. It goes by single tokens, so that
   * no unusual syntax can hide a name. An alias such as {@code sys} is therefore refused too.
   */
  public static Optional<String> usedIn(Cursor cursor, Set<String> alsoProtectedSchemas) {
    while (!cursor.atEnd()) {
      boolean qualified = cursor.previous().is(".");
      Token token = cursor.next();
      if (!token.isName()) {
        continue;
      }
      // MySQL ignores accents in the names of its functions.
      String name =
          ACCENTS
              .matcher(Normalizer.normalize(token.unquoted(), Normalizer.Form.NFD))
              .replaceAll("");
      boolean file =
          token.is("OUTFILE")
              || (token.is("DUMPFILE") && cursor.peek().kind() == Token.Kind.STRING)
              || (name.equalsIgnoreCase("LOAD_FILE") && cursor.at("("));
      if (file) {
        return Optional.of(
            token.unquoted()
                + " reaches the server's files, which are protected. Use your own client");
      }
      ObjectName object =
          cursor.at(".") && !qualified
              ? ObjectName.ofSchema(token.unquoted())
              : new ObjectName(ObjectName.Kind.TABLE, "", token.unquoted());
      String reason = reason(object, alsoProtectedSchemas);
      if (reason != null) {
        return Optional.of(token.unquoted() + " is protected: " + reason);
      }
    }
    return Optional.empty();
  }

  /** Whether the schema is MySQL's own or Alterflow's. */
  public static boolean isProtected(String schema, Set<String> alsoProtectedSchemas) {
    return reason(ObjectName.ofSchema(schema), alsoProtectedSchemas) != null;
  }

  private static void requireUnused(Statement part, Set<String> alsoProtectedSchemas) {
    Optional<String> fault =
        Optional.ofNullable(part.database())
            .map(database -> reason(ObjectName.ofSchema(database), alsoProtectedSchemas))
            .map(reason -> "the default database " + part.database() + " is protected: " + reason)
            .or(() -> usedIn(part.cursor(), alsoProtectedSchemas));
    if (fault.isPresent()) {
      throw Source.refusal(ErrorCode.PROTECTED_OBJECT, part.line(), fault.get());
    }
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
