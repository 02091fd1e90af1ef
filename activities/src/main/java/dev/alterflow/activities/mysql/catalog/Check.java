package dev.alterflow.activities.mysql.catalog;

/** A CHECK constraint. The expression is SQL that MySQL accepts again. */
public record Check(String name, String expression, boolean enforced) {}
