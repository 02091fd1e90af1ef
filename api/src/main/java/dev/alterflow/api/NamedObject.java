package dev.alterflow.api;

import org.jspecify.annotations.Nullable;

/** Something that a statement names. The name is null for a schema. */
public record NamedObject(String database, @Nullable String name) {
  @Override
  public String toString() {
    return name == null ? database : database + "." + name;
  }
}
