package dev.alterflow.activities.change.plan;

import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.change.Plan;
import dev.alterflow.activities.change.foreignkey.AddedKeys;
import dev.alterflow.activities.change.rows.RowMapping;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.catalog.Attachments;
import dev.alterflow.activities.mysql.catalog.ForeignKey;
import dev.alterflow.activities.mysql.catalog.TableDefinition;
import dev.alterflow.activities.mysql.check.ServerChecks;
import dev.alterflow.activities.mysql.sql.Alteration;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.mysql.throttle.Replicas;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Problem;
import dev.alterflow.api.Warning;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Chooses the cheapest safe method for an ALTER. */
final class AlterChoice {
  private static final int OUT_OF_ROW_VERSIONS = 4092;

  private final Target target;
  private final Sandbox sandbox;
  private final PlanRequest request;
  private final Trial trial;
  private final TableName table;
  private final TableSize size;
  private final boolean replicaSafe;

  private AlterChoice(Target target, Sandbox sandbox, PlanRequest request, Trial trial) {
    this.target = target;
    this.sandbox = sandbox;
    this.request = request;
    this.trial = trial;
    this.table = request.alteration().table();
    this.size = sandbox.size(request.alteration().result());
    Boolean asked = request.options().replicaSafe();
    this.replicaSafe = asked != null ? asked : Replicas.anyConnected(target, sandbox.session());
  }

  static Plan plan(Target target, Sandbox sandbox, PlanRequest request) {
    Alteration alteration = request.alteration();
    if (request.isNative() && request.copyOption().isPresent()) {
      throw new AlterflowException(
          ErrorCode.UNSUPPORTED_TABLE,
          "Cannot hold the change to %s for a manual cut-over: strategy native makes no copy. Leave out one of the two"
              .formatted(alteration.table()));
    }
    request.requireClearParents();
    Optional<TableDefinition> before = sandbox.definition(alteration.table());
    sandbox.prepareFor(request.statement());
    Optional<Plan> untried = before.flatMap(found -> UntriedAlter.plan(sandbox, request, found));
    if (untried.isPresent()) {
      return untried.get();
    }
    Trial trial;
    try {
      trial = Trial.run(sandbox, request, before);
    } catch (AlterflowException e) {
      throw WideningScript.explain(e, sandbox, request);
    }
    sandbox.renamed(alteration.table(), alteration.result());
    return new AlterChoice(target, sandbox, request, trial).choose();
  }

  private Plan choose() {
    Optional<String> copyOption = request.copyOption();
    if (copyOption.isPresent()) {
      Optional<Problem> obstacle = copyObstacle();
      if (obstacle.isPresent()) {
        throw refusal(obstacle.get(), wayOutWithout(copyOption.get()));
      }
      return copy("The job asks for " + copyOption.get());
    }
    if (request.onlyRenames() && !request.asksToBlock()) {
      return plan(Method.DIRECT, "It only renames the table", request.binding());
    }
    // ALGORITHM=COPY must not be run in place, as MySQL's algorithms give different results for
    // some rows, such as a NULL in a TIMESTAMP that becomes NOT NULL.
    if (request.demands("COPY") && !request.isNative() && copyObstacle().isEmpty()) {
      return copy("The statement asks for ALGORITHM=COPY, and this copy does not block writes");
    }
    return online().orElseGet(() -> request.isNative() ? asWritten() : blockingOrCopy());
  }

  /** Returns a plan in which MySQL runs the ALTER without blocking writes, if there is one. */
  private Optional<Plan> online() {
    String algorithm = trial.accepted();
    Method cheapest = trial.cheapest();
    if (cheapest == Method.INSTANT && !request.allows(Method.INSTANT)) {
      throw ScratchSchemas.mysqlError(
          OUT_OF_ROW_VERSIONS,
          "MySQL cannot change %s with ALGORITHM=INSTANT before it is rebuilt. Leave out the ALGORITHM"
              .formatted(table));
    }
    if (cheapest == Method.INSTANT) {
      return Optional.of(plan(cheapest, "MySQL can do it with ALGORITHM=INSTANT", algorithm));
    }
    if (cheapest == Method.METADATA && request.allows(cheapest)) {
      return Optional.of(
          plan(cheapest, "MySQL neither rebuilds the table nor builds an index", algorithm));
    }
    if (cheapest == Method.BLOCKING || !request.allows(Method.INPLACE)) {
      return Optional.empty();
    }
    return whyInPlace()
        .map(
            why ->
                plan(Method.INPLACE, "MySQL can build it with LOCK=NONE, and " + why, algorithm));
  }

  private Optional<String> whyInPlace() {
    if (size.small()) {
      return Optional.of("the table is small");
    }
    if (!replicaSafe) {
      return Optional.of("the job need not spare a replica");
    }
    if (request.isNative()) {
      return Optional.of("the strategy is native");
    }
    // ALGORITHM=INPLACE in the statement overrides replicaSafe, unless that was set explicitly.
    return request.demands("INPLACE") && request.options().replicaSafe() == null
        ? Optional.of("the statement asks for ALGORITHM=INPLACE, though replicas will lag")
        : Optional.empty();
  }

  private Plan asWritten() {
    Optional<String> zone = BlockingZone.find(sandbox.session(), request, trial);
    String reason =
        "Strategy native runs it as written"
            + (zone.isPresent() ? "" : ", which moves a TIMESTAMP of the repeated hour");
    return plan(
        summary(Method.BLOCKING, reason).with(List.of(Warnings.blocksWrites(table))),
        null,
        zone.orElse(sessionTimeZone()),
        false);
  }

  /** Chooses between MySQL's own copy and ours. */
  private Plan blockingOrCopy() {
    Optional<String> zone =
        size.small() ? BlockingZone.find(sandbox.session(), request, trial) : Optional.empty();
    String algorithm = request.binding();
    if (zone.isPresent() && request.allows(Method.BLOCKING)) {
      String reason = "The table is so small that MySQL's own copy ends in a moment";
      return plan(summary(Method.BLOCKING, reason), algorithm, zone.get(), true);
    }
    boolean mayBuild = request.allows(Method.INPLACE) && whyInPlace().isPresent();
    if (ForeignKeyChoice.canAddInPlace(target, sandbox, request, trial, mayBuild)) {
      String reason =
          "Alterflow checks the rows beside the application's writes, and then adds the foreign key in place";
      return new Plan.AddForeignKeys(
          summary(Method.INPLACE, reason), trial.before(), trial.after());
    }
    Optional<Problem> obstacle = copyObstacle();
    if (obstacle.isEmpty()) {
      return copy(whyNotNative());
    }
    if (zone.isPresent() && size.tiny()) {
      // An earlier try ran out of time, but with so few rows a slow server was the cause. Nothing
      // would be faster, so this one has no time limit.
      String reason = "The table has so few rows that they add nothing to the statement's time";
      return plan(summary(Method.BLOCKING, reason), algorithm, zone.get(), false);
    }
    throw refusal(obstacle.get(), whyNotNative() + ". " + wayOut(zone.isPresent()));
  }

  private String whyNotNative() {
    if (trial.cheapest() != Method.BLOCKING) {
      return request.allows(Method.INPLACE)
          ? "A build in place would hold up replicas"
          : "A build in place was tried and gave way";
    }
    if (!request.allows(Method.BLOCKING)) {
      return "MySQL's own copy was tried and took too long";
    }
    return size.small()
        ? "MySQL's own copy would move a TIMESTAMP of the repeated hour in zone "
            + sessionTimeZone()
        : "MySQL would block writes for this change";
  }

  private String wayOut(boolean keepsInstants) {
    String lastResort = "strategy native, which may block writes";
    if (trial.cheapest() != Method.BLOCKING) {
      return request.allows(Method.INPLACE)
          ? "Set replicaSafe to false for method inplace"
          : "Submit it again at a quieter time, or use " + lastResort;
    }
    if (size.small() && !keepsInstants) {
      return "Set timeZone to +00:00 for method blocking, or use strategy native";
    }
    Statement statement = request.statement();
    if (!statement.parents().isEmpty() && statement.session().foreignKeyChecks()) {
      return "To add a foreign key in place without checking the rows, put"
          + " SET foreign_key_checks = 0 before it. Or use "
          + lastResort;
    }
    return request.exchanged().isPresent()
        ? "Add WITHOUT VALIDATION, or use " + lastResort
        : "Use " + lastResort;
  }

  private String wayOutWithout(String option) {
    Method method = request.onlyRenames() ? Method.DIRECT : trial.cheapest();
    if (method == Method.BLOCKING && !size.small()) {
      return "In place of " + option + " use strategy native, which blocks writes";
    }
    boolean lags = method == Method.INPLACE && replicaSafe && !size.small();
    return "Without %s%s, method %s would do"
        .formatted(option, lags ? " and with replicaSafe false" : "", method.wireName());
  }

  private Optional<Problem> copyObstacle() {
    return CopyRules.obstacle(target, sandbox, request, trial);
  }

  private static AlterflowException refusal(Problem obstacle, String wayOut) {
    String message = obstacle.message().replaceFirst("[.;]?$", ". ") + wayOut;
    return new AlterflowException(
        new Problem(obstacle.code(), message, obstacle.mysqlErrno()), null);
  }

  private Plan copy(String reason) {
    Attachments attachments = sandbox.attachments(request.alteration().result());
    boolean sideSchemas = CopyRules.needSideSchemas(request, trial);
    // See Handover: the old table has to give up its CHECKs, and only a copy could give them back.
    boolean losesChecks = sideSchemas && !attachments.none();
    // A revert's shadow would lack the new key, and miss its cascades while the children refer to
    // the shadow, or while a swap that was cut short waits behind its guard.
    boolean missesCascades =
        !attachments.none()
            && AddedKeys.between(trial.before(), trial.after()).stream()
                .anyMatch(ForeignKey::cascades);
    boolean revertible =
        !target.settings().retention().isZero()
            && !losesChecks
            && !missesCascades
            && CopyRules.canRunBackwards(sandbox, request, trial);
    String whyFinal =
        losesChecks
            ? ". It cannot be reverted, as the table has named CHECKs together with triggers or children"
            : missesCascades
                ? ". It cannot be reverted, as it adds a cascading foreign key to a table with triggers or children"
                : "";
    Plan.Summary summary =
        summary(Method.COPY, reason + whyFinal)
            .with(revertible ? List.of() : dataLossWarnings())
            .with(ServerChecks.unlistedReplicaWarning(target, sandbox.session()).stream().toList())
            .with(
                ServerChecks.retentionWarning(sandbox.session(), size.rows(), request.rateLimit())
                    .stream()
                    .toList());
    return new Plan.Copy(
        summary, trial.before(), trial.after(), replicaSafe, sideSchemas, revertible, attachments);
  }

  private Plan plan(Method method, String reason, String algorithm) {
    return plan(summary(method, reason), algorithm, sessionTimeZone(), false);
  }

  private Plan plan(
      Plan.Summary summary, @Nullable String algorithm, String zone, boolean bounded) {
    return new Plan.Native(
        summary.with(dataLossWarnings()),
        algorithm,
        null,
        zone,
        bounded,
        trial.before(),
        trial.after());
  }

  private Plan.Summary summary(Method method, String reason) {
    return new Plan.Summary(
        method, reason, size.rows(), method.readsRows() ? size.bytes() : 0, List.of());
  }

  private List<Warning> dataLossWarnings() {
    if (request.command().destroysRows()) {
      return List.of(Warnings.destroys("the rows in those partitions of " + table));
    }
    if (trial.after().engine().equals("BLACKHOLE") && size.rows() > 0) {
      return List.of(Warnings.destroys("the rows of " + table));
    }
    return RowMapping.droppedColumns(trial.before(), trial.after(), request.alteration()).stream()
        .map(name -> Warnings.destroys("the values of " + table + "." + name))
        .toList();
  }

  private String sessionTimeZone() {
    return request.statement().session().timeZone();
  }
}
