package dev.alterflow.activities.jobs.claims;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.sql.ObjectName;
import java.text.Normalizer;

/**
 * Normalizes names, so that two which MySQL treats as the same are equal. Where that is uncertain
 * they are made equal, since a needless conflict only makes a job wait.
 */
record NameFolding(boolean foldsNames) {
  private static final int MAX_NAME_LENGTH = 64;

  ObjectName table(TableName table) {
    return name(ObjectName.of(table));
  }

  ObjectName name(ObjectName name) {
    String folded =
        switch (name.kind()) {
          case SCHEMA, TABLE -> asTable(name.name());
          case TRIGGER, PROCEDURE, FUNCTION, EVENT -> asGeneralCi(name.name());
          case FOREIGN_KEY, CHECK -> generatedPrefix(asGeneralCi(name.name()), infix(name.kind()));
        };
    return new ObjectName(name.kind(), asTable(name.schema()), folded);
  }

  /**
   * Returns the one name that stands for all that MySQL makes up for a table: t_chk_1 and so on.
   */
  ObjectName generatedName(ObjectName.Kind kind, ObjectName table) {
    return name(new ObjectName(kind, table.schema(), table.name() + infix(kind)));
  }

  private static String infix(ObjectName.Kind kind) {
    return kind == ObjectName.Kind.CHECK ? "_chk_" : "_ibfk_";
  }

  /** A user may choose such a name too, and it then collides with the ones that MySQL makes up. */
  private static String generatedPrefix(String name, String infix) {
    int start = name.indexOf(infix);
    int end = start < 0 ? name.length() : start + infix.length();
    return name.substring(0, Math.min(end, MAX_NAME_LENGTH));
  }

  private String asTable(String name) {
    if (!foldsNames) {
      return name;
    }
    StringBuilder folded = new StringBuilder();
    name.chars().forEach(c -> folded.append(Character.toLowerCase((char) c)));
    return folded.toString();
  }

  /** Follows utf8mb3_general_ci, which ignores case, accents and trailing spaces. */
  private static String asGeneralCi(String name) {
    StringBuilder folded = new StringBuilder();
    for (char c : name.stripTrailing().toCharArray()) {
      char base = c < 128 ? c : withoutAccents(c);
      folded.append(Character.toLowerCase(Character.toUpperCase(base)));
    }
    return folded.toString();
  }

  private static char withoutAccents(char c) {
    if (c == 'ß') {
      return 's';
    }
    if (c == 'ϲ') {
      return 'σ';
    }
    String parts = Normalizer.normalize(String.valueOf(c), Normalizer.Form.NFD);
    boolean accented =
        parts
            .chars()
            .skip(1)
            .allMatch(part -> Character.getType(part) == Character.NON_SPACING_MARK);
    return accented ? parts.charAt(0) : c;
  }
}
