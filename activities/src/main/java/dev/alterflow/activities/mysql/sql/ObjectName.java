package dev.alterflow.activities.mysql.sql;

import dev.alterflow.activities.mysql.TableName;

/** Something that a statement can name. A schema's own {@code name} is empty. */
public record ObjectName(Kind kind, String schema, String name) {
  /** The name spaces of MySQL. Tables and views share one. */
  public enum Kind {
    SCHEMA,
    TABLE,
    TRIGGER,
    PROCEDURE,
    FUNCTION,
    EVENT,
    FOREIGN_KEY,
    CHECK
  }

  public static ObjectName of(TableName table) {
    return new ObjectName(Kind.TABLE, table.schema(), table.name());
  }

  public static ObjectName ofSchema(String schema) {
    return new ObjectName(Kind.SCHEMA, schema, "");
  }

  public TableName asTable() {
    return new TableName(schema, name);
  }

  @Override
  public String toString() {
    return kind == Kind.SCHEMA ? schema : schema + "." + name;
  }
}
