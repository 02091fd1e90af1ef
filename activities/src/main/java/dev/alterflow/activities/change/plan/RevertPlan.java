package dev.alterflow.activities.change.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.alterflow.activities.change.Kept;
import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.change.Original;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.control.Fingerprint;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.binlog.BinaryLog;
import dev.alterflow.activities.mysql.binlog.LogPosition;
import dev.alterflow.activities.mysql.catalog.Attachments;
import dev.alterflow.activities.mysql.catalog.Catalog;
import dev.alterflow.activities.mysql.catalog.Constraints;
import dev.alterflow.activities.mysql.catalog.ForeignKey;
import dev.alterflow.activities.mysql.catalog.ForeignKeyLink;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.catalog.TriggerDefinition;
import dev.alterflow.activities.mysql.check.ServerChecks;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Warning;
import java.util.List;

/** Finds out whether a change can still be undone exactly, and plans that. */
public final class RevertPlan {
  private RevertPlan() {}

  /** Throws NOT_REVERTIBLE with the cause if it cannot. */
  public static Plan of(Target target, TargetSession session, Original original) {
    requireIntact(session, original);
    String undone = "job " + original.jobId();
    if (!(original.plan() instanceof Plan.Copy forward)) {
      return new Plan.Restore(
          Plan.Summary.of(Method.DIRECT, "What " + undone + " set aside comes back by a rename"));
    }
    TableDefinition live = forward.after();
    ServerChecks.requireForCopy(target, session, live.name().schema());
    if (!BinaryLog.isAvailable(session, position(original))) {
      throw logIsGone(original);
    }
    Attachments attachments = Attachments.read(session, live.name());
    ServerChecks.requireForSwap(target, session, live, forward.before(), attachments);
    int swaps = SwapHistory.since(original).swaps().size();
    Plan.Summary summary =
        new Plan.Summary(
            Method.COPY,
            "The table that "
                + undone
                + " replaced is brought up to date, verified and swapped back"
                + (swaps == 0
                    ? ""
                    : ". That includes the writes made while later changes were in place"),
            Catalog.size(session, live.name()).rows(),
            0,
            List.of());
    try (Sandbox sandbox = new Sandbox(session, original.kept().working().mark())) {
      List<Warning> broken = new Dependents(sandbox).brokenByReplacing(live, forward.before());
      return new Plan.ReverseCopy(
          summary.with(broken), live, forward.before(), forward.sideSchemas(), attachments);
    }
  }

  /** Returns the position in the binary log at which the original job swapped. */
  public static LogPosition position(Original original) {
    LogPosition position = original.kept().position();
    if (position == null) {
      throw logIsGone(original);
    }
    return position;
  }

  public static AlterflowException logIsGone(Original original) {
    return refusal(
        original,
        "the binary log since its swap is purged or on another server, so the writes made since are unknown");
  }

  /** Refuses unless the kept tables are the recorded ones, and can have their names back. */
  public static void requireIntact(TargetSession session, Original original) {
    Kept kept = original.kept();
    TableDefinition copied = original.plan().after();
    TableName live = copied != null ? copied.name() : kept.tables().get(0).original();
    for (Kept.Table table : kept.tables()) {
      if (!kept.isIntact(session, table)) {
        throw refusal(original, "its kept table " + table.keptAs() + " is gone");
      }
      boolean replaced = kept.replacement() != null && table.original().equals(live);
      if (!replaced && Catalog.exists(session, table.original())) {
        throw refusal(original, "the name " + table.original() + " is taken again");
      }
    }
    if (original.plan() instanceof Plan.SetAside aside) {
      aside.linked().forEach(linked -> requireSameRelatives(session, original, aside, linked));
    }
    if (kept.replacement() != null) {
      requireUnchanged(session, original, live);
      if (copied == null) {
        requireEmpty(session, original);
      }
    }
  }

  /** Refuses the revert of a TRUNCATE if it would discard rows. */
  public static void requireEmpty(TargetSession session, Original original) {
    TableName live = original.kept().tables().get(0).original();
    if (session.first("SELECT 1 FROM " + live.quoted() + " LIMIT 1").isPresent()) {
      throw refusal(
          original, "rows were written to " + live + " since it was truncated, and would be lost");
    }
  }

  private static void requireUnchanged(TargetSession session, Original original, TableName live) {
    if (!Catalog.exists(session, live)
        || !Fingerprint.sameTable(
            Catalog.showCreate(session, live), requireNonNull(original.kept().replacement()))
        || !hasSameAttachments(session, original.plan(), live)) {
      throw refusal(original, live + " has been changed since, outside Alterflow");
    }
  }

  private static boolean hasSameAttachments(TargetSession session, Plan plan, TableName live) {
    Attachments now = Attachments.read(session, live);
    return plan.attachments().childTables().containsAll(now.childTables())
        && now.triggers().stream()
            .map(TriggerDefinition::trigger)
            .toList()
            .equals(
                plan.attachments().triggers().stream().map(TriggerDefinition::trigger).toList());
  }

  public static AlterflowException refusal(Original original, String cause) {
    String names =
        original.kept().tables().stream()
            .map(table -> table.keptAs().toString())
            .collect(joining(", "));
    return new AlterflowException(
        ErrorCode.NOT_REVERTIBLE,
        "Cannot revert job "
            + original.jobId()
            + ": "
            + cause
            + ". What is left of the old rows is in "
            + names);
  }

  private static void requireSameRelatives(
      TargetSession session, Original original, Plan.SetAside plan, Plan.Linked linked) {
    for (ForeignKey key : linked.table().foreignKeys()) {
      if (!plan.tables().contains(key.parent()) && !Catalog.exists(session, key.parent())) {
        throw refusal(
            original,
            "its foreign key %s refers to %s, which does not exist. Bring that table back first"
                .formatted(key.name(), key.parent()));
      }
    }
    for (ForeignKeyLink link : Constraints.children(session, linked.table().name())) {
      if (!linked.attachments().childTables().contains(link.child())) {
        throw refusal(
            original,
            "the foreign key %s of %s is new, and refers to it. Drop that key first"
                .formatted(link.name(), link.child()));
      }
    }
  }
}
