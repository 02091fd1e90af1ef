package dev.alterflow.activities.change.plan;

import dev.alterflow.activities.change.Method;
import dev.alterflow.activities.change.rows.RowMapping;
import dev.alterflow.activities.change.shadow.CreateText;
import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.Target;
import dev.alterflow.activities.mysql.catalog.Stopwords;
import dev.alterflow.activities.mysql.check.ServerChecks;
import dev.alterflow.activities.mysql.sql.Alteration;
import dev.alterflow.activities.mysql.sql.SessionVariables;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Problem;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Knows what rules out the shadow copy. */
final class CopyRules {
  private CopyRules() {}

  /** Returns why the table cannot be copied, if it cannot. The sandbox is past the trial. */
  static Optional<Problem> obstacle(
      Target target, Sandbox sandbox, PlanRequest request, Trial trial) {
    Alteration alteration = request.alteration();
    SwapRules swap = new SwapRules(sandbox, trial.before(), trial.after());
    Optional<String> cause =
        ofTable(sandbox, request, trial)
            .or(() -> ForeignKeyChoice.copyObstacle(request, trial))
            .or(swap::obstacle);
    if (cause.isPresent()) {
      String message = "Cannot copy " + alteration.table() + ": " + cause.get();
      return Optional.of(Problem.of(ErrorCode.UNSUPPORTED_TABLE, message));
    }
    try {
      RowMapping mapping =
          RowMapping.forward(
              sandbox.session(),
              trial.before(),
              trial.after(),
              alteration,
              request.statement().session(),
              Instant.now());
      if (request.statement().session().foreignKeyChecks()) {
        ForeignKeyChoice.requireCheckable(sandbox, mapping, trial.before(), trial.after());
      }
      ServerChecks.requireForCopy(target, sandbox.session(), alteration.table().schema());
      swap.requireRights(target);
      CascadeRules.requireTraceable(sandbox, trial.before(), mapping.sourceKey());
      return Optional.empty();
    } catch (AlterflowException e) {
      return Optional.of(e.problem());
    }
  }

  /** Whether the rows of a copy could go back into the old table exactly. */
  static boolean canRunBackwards(Sandbox sandbox, PlanRequest request, Trial trial) {
    try {
      RowMapping mapping =
          RowMapping.backward(
              sandbox.session(),
              trial.after(),
              trial.before(),
              request.alteration(),
              request.statement().session(),
              Instant.now(),
              trial.before().name());
      CascadeRules.requireTraceable(sandbox, trial.after(), mapping.sourceKey());
      ForeignKeyChoice.requireCheckable(sandbox, mapping, trial.after(), trial.before());
      return !CascadeRules.mayMixUpRows(trial.after(), mapping);
    } catch (AlterflowException e) {
      return false;
    }
  }

  /** Whether the names of CHECK constraints would go wrong on a shadow with another name. */
  static boolean needSideSchemas(PlanRequest request, Trial trial) {
    CreateText before = CreateText.parse(trial.before().text());
    CreateText after = CreateText.parse(trial.after().text());
    return before.hasNamedChecks() || after.hasNamedChecks() || request.mentions("_chk_");
  }

  private static boolean turnsCharIntoBinary(PlanRequest request, Trial trial) {
    Map<String, String> renamed = request.alteration().renamedColumns();
    return trial.before().columns().stream()
        .filter(column -> column.dataType().equals("char"))
        .map(column -> column.name().toLowerCase(Locale.ROOT))
        .filter(name -> !request.alteration().droppedColumns().contains(name))
        .flatMap(name -> trial.after().column(renamed.getOrDefault(name, name)).stream())
        .anyMatch(column -> column.dataType().equals("binary"));
  }

  private static Optional<String> ofTable(Sandbox sandbox, PlanRequest request, Trial trial) {
    TableName table = request.alteration().result();
    if (!request.command().copyable()) {
      return Optional.of(request.alteration().command() + " is not a change that a copy can make");
    }
    Optional<String> variable = SessionVariables.shapingRows(request.statement().session());
    if (variable.isPresent()) {
      return Optional.of(
          "the script sets %1$s, which a copy would not apply to the rows. If this change does not need it, put SET %1$s = DEFAULT before it"
              .formatted(variable.get()));
    }
    if (!trial.before().engine().equals("InnoDB")) {
      return Optional.of("its engine is " + trial.before().engine() + ", not InnoDB");
    }
    if (!trial.after().engine().equals("InnoDB")) {
      return Optional.of("its new engine is " + trial.after().engine() + ", not InnoDB");
    }
    boolean standsInForInPlace =
        trial.cheapest() != Method.BLOCKING
            && request.copyOption().isEmpty()
            && !request.demands("COPY");
    if (standsInForInPlace && turnsCharIntoBinary(request, trial)) {
      return Optional.of(
          "MySQL pads a CHAR that becomes BINARY with spaces, and a copy with zero bytes."
              + " Add ALGORITHM=COPY if you want those");
    }
    Optional<String> stopwords =
        trial.keepsFullText()
            ? sandbox
                .holderOfRows(table)
                .flatMap(real -> Stopwords.signOfOwnList(sandbox.session(), real))
            : Optional.empty();
    if (stopwords.isPresent()) {
      return Optional.of(
          "its full-text index would get the server's stopwords in place of its own ("
              + stopwords.get()
              + "). Add ALGORITHM=COPY to accept those");
    }
    if (!(sandbox.likeness(table) instanceof Clones.Likeness.Exact)) {
      return Optional.of("MySQL does not make a second table with exactly its definition");
    }
    return Optional.empty();
  }
}
