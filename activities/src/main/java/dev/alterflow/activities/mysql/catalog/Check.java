package dev.alterflow.activities.mysql.catalog;

import dev.alterflow.activities.mysql.Quote;

/** A CHECK constraint. The expression is SQL that MySQL accepts again. */
public record Check(String name, String expression, boolean enforced) {
  /** Returns the clause of ALTER TABLE that adds it. */
  public String addition() {
    return "ADD CONSTRAINT %s CHECK (%s) %s"
        .formatted(Quote.identifier(name), expression, enforced ? "ENFORCED" : "NOT ENFORCED");
  }
}
