package dev.alterflow.activities.change;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.alterflow.activities.change.shadow.CreateText;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.catalog.Attachments;
import dev.alterflow.activities.mysql.catalog.ForeignKey;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.api.Warning;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a job will run, with a record for each kind of change. It is stored with the job as JSON. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
  @JsonSubTypes.Type(name = "native", value = Plan.Native.class),
  @JsonSubTypes.Type(name = "add-foreign-keys", value = Plan.AddForeignKeys.class),
  @JsonSubTypes.Type(name = "set-aside", value = Plan.SetAside.class),
  @JsonSubTypes.Type(name = "restore", value = Plan.Restore.class),
  @JsonSubTypes.Type(name = "copy", value = Plan.Copy.class),
  @JsonSubTypes.Type(name = "reverse-copy", value = Plan.ReverseCopy.class),
  @JsonSubTypes.Type(name = "data", value = Plan.Data.class),
  @JsonSubTypes.Type(name = "batched", value = Plan.Batched.class)
})
public sealed interface Plan {
  /** What users are told of any plan. */
  record Summary(
      Method method, String reason, long rowsEstimated, long extraBytes, List<Warning> warnings) {
    public Summary {
      warnings = List.copyOf(warnings);
    }

    public static Summary of(Method method, String reason, Warning... warnings) {
      return new Summary(method, reason, 0, 0, List.of(warnings));
    }

    public Summary with(List<Warning> more) {
      return new Summary(
          method,
          reason,
          rowsEstimated,
          extraBytes,
          Stream.concat(warnings.stream(), more.stream()).toList());
    }
  }

  /**
   * MySQL runs the user's statement. The plan does not repeat its text, which may have megabytes,
   * since a plan is read with every poll of its job.
   *
   * @param algorithm the ALGORITHM and LOCK clauses that an ALTER was tried with on a clone, which
   *     may be empty; null to run the statement as written
   * @param sql the whole text to run, in a plan that version 0.1.0 stored; otherwise null
   * @param timeZone the zone to run it in
   * @param bounded whether it blocks writes, and so is cancelled unless it ends in a moment
   */
  record Native(
      Summary summary,
      @Nullable String algorithm,
      @Nullable String sql,
      String timeZone,
      boolean bounded,
      @Override @Nullable TableDefinition before,
      @Override @Nullable TableDefinition after)
      implements Plan {
    public static Native asWritten(Statement statement, Summary summary) {
      return new Native(summary, null, null, statement.session().timeZone(), false, null, null);
    }

    /** Returns the text to send to MySQL. */
    public String textOf(Statement statement) {
      if (sql != null) {
        return sql;
      }
      return algorithm == null
          ? statement.sql()
          : requireNonNull(statement.alteration()).with(algorithm);
    }
  }

  /** An ALTER that adds foreign keys in place, once Alterflow has checked the rows against them. */
  record AddForeignKeys(
      Summary summary, @Override TableDefinition before, @Override TableDefinition after)
      implements Plan {}

  /** A table that is set aside, with all that is taken off it then and given back by a revert. */
  record Linked(TableDefinition table, Attachments attachments) {
    /** Leaves out the children that are set aside too, as they lose their keys anyway. */
    public static Linked of(TableDefinition table, Attachments found, List<TableName> setAside) {
      return new Linked(
          table,
          new Attachments(
              found.children().stream().filter(link -> !setAside.contains(link.child())).toList(),
              found.triggers()));
    }

    public boolean hasNamedChecks() {
      return CreateText.parse(table.text()).hasNamedChecks();
    }
  }

  /**
   * A DROP TABLE or TRUNCATE, done by a rename that keeps these tables for a revert.
   *
   * @param linked one for each table; empty if none has foreign keys, triggers or named CHECKs
   */
  record SetAside(Summary summary, List<TableName> tables, List<Linked> linked) implements Plan {
    public SetAside {
      // The plans that version 0.1.0 stored lack this field.
      linked = requireNonNullElse(linked, List.of());
    }

    @Override
    public List<TableDefinition> replaced() {
      return linked.stream().map(Linked::table).toList();
    }

    @Override
    public List<TableName> relatedTables() {
      return linked.stream()
          .flatMap(
              each ->
                  Stream.concat(
                      each.table().foreignKeys().stream().map(ForeignKey::parent),
                      each.attachments().childTables().stream()))
          .filter(other -> !tables.contains(other))
          .distinct()
          .toList();
    }

    @Override
    public Attachments attachments() {
      return linked.size() == 1 ? linked.get(0).attachments() : Attachments.NONE;
    }

    @Override
    public boolean revertible() {
      return true;
    }
  }

  /** The revert of a {@link SetAside}. */
  record Restore(Summary summary) implements Plan {}

  /**
   * An ALTER, done by a copy into a shadow table and a swap.
   *
   * @param replicaSafe whether the shadow has its indexes from the start, as one long statement
   *     that adds them would hold up the replicas
   * @param sideSchemas whether the working tables need schemas of their own, to keep CHECK names
   */
  record Copy(
      Summary summary,
      @Override TableDefinition before,
      @Override TableDefinition after,
      boolean replicaSafe,
      boolean sideSchemas,
      @Override boolean revertible,
      @Override Attachments attachments)
      implements Plan {
    public Copy {
      // The plans that version 0.1.0 stored lack this field.
      attachments = requireNonNullElse(attachments, Attachments.NONE);
    }
  }

  /** The revert of a {@link Copy}: the kept table is brought up to date, and swapped back. */
  record ReverseCopy(
      Summary summary,
      @Override TableDefinition before,
      @Override TableDefinition after,
      boolean sideSchemas,
      @Override Attachments attachments)
      implements Plan {
    public ReverseCopy {
      attachments = requireNonNullElse(attachments, Attachments.NONE);
    }
  }

  /** Statements on rows, in one transaction. */
  record Data(Summary summary) implements Plan {}

  /** An UPDATE or a DELETE, in chunks along the key of this table. */
  record Batched(Summary summary, TableDefinition table) implements Plan {}

  Summary summary();

  /** Whether it changes rows only, and so raises no schema version. */
  default boolean changesOnlyRows() {
    return this instanceof Data || this instanceof Batched;
  }

  default Method method() {
    return summary().method();
  }

  /** The table that an ALTER changes; null for other statements. */
  default @Nullable TableDefinition before() {
    return null;
  }

  /** What that table becomes, under its final name. */
  default @Nullable TableDefinition after() {
    return null;
  }

  /** The children and triggers that a copy moves to the new table. */
  default Attachments attachments() {
    return Attachments.NONE;
  }

  /** The other tables that the change locks or alters: its table's parents and children. */
  default List<TableName> relatedTables() {
    List<TableDefinition> versions = Stream.of(before(), after()).filter(Objects::nonNull).toList();
    return Stream.concat(
            versions.stream()
                .flatMap(table -> table.foreignKeys().stream())
                .map(ForeignKey::parent),
            attachments().childTables().stream())
        .filter(other -> versions.stream().noneMatch(table -> table.name().equals(other)))
        .distinct()
        .toList();
  }

  /** The definitions that a revert would bring back, as far as they have parents or take names. */
  default List<TableDefinition> replaced() {
    return Stream.ofNullable(before()).toList();
  }

  default boolean revertible() {
    return false;
  }
}
