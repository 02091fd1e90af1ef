package dev.alterflow.activities.mysql.catalog;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.sql.ObjectName;

/** A trigger or constraint and its table. Its name is unique in the whole schema. */
public record TableMember(ObjectName name, TableName table) {}
