package dev.alterflow.activities.mysql.catalog;

import dev.alterflow.activities.mysql.TableName;

/** A foreign key's name and the two tables that it connects. The parent need not exist. */
public record ForeignKeyLink(String name, TableName child, TableName parent) {}
