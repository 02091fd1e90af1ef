package dev.alterflow.activities.mysql;

/** A table or a view. */
public record TableName(String schema, String name) {
  public String quoted() {
    return Quote.identifier(schema) + "." + Quote.identifier(name);
  }

  /** Returns the column in full. Aliases will not do: under LOCK TABLES each needs its own lock. */
  public String column(String column) {
    return quoted() + "." + Quote.identifier(column);
  }

  @Override
  public String toString() {
    return schema + "." + name;
  }
}
