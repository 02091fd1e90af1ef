package dev.alterflow.server.cli;

import static java.util.stream.Collectors.joining;

import dev.alterflow.api.NamedObject;
import dev.alterflow.api.Plan;
import dev.alterflow.api.Submission;
import dev.alterflow.server.diff.DefinitionDiff;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    customSynopsis = "alterflow plan [OPTIONS] (SQL | -f FILE | -)",
    description = {
      "Show what statements would do, without changing anything.",
      "The status is 1 if one of them would fail."
    },
    footer = {
      "  alterflow plan -d shop 'ALTER TABLE orders MODIFY id BIGINT NOT NULL'",
      "  alterflow plan -d shop -f migration.sql --replica-safe"
    })
final class PlanCommand implements Callable<Integer> {
  private static final String MARGIN = "   ";

  private final Invocation invocation;

  @Mixin ScriptFlags script = new ScriptFlags();

  PlanCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    Submission submission = script.submission(invocation.shell());
    List<Plan> plans = invocation.connect().plan(submission);
    long failing = plans.stream().filter(plan -> plan.error() != null).count();
    invocation.answer(
        Map.of("plans", plans),
        out -> {
          boolean colour = invocation.shell().showsColour();
          for (int i = 0; i < plans.size(); i++) {
            print(out, i + 1, plans.get(i), colour);
          }
          long warnings = plans.stream().mapToLong(plan -> plan.warnings().size()).sum();
          out.line(
              Quantities.count(plans.size(), "statement")
                  + (failing == 0 ? "" : ", " + Quantities.count(failing) + " would fail")
                  + (warnings == 0 ? "" : ", " + Quantities.count(warnings, "warning"))
                  + ". Nothing was changed.");
        });
    return (failing == 0 ? ExitStatus.DONE : ExitStatus.FAILED).code();
  }

  static void print(Output out, int number, Plan plan, boolean colour) {
    out.line(number + ". " + Text.shorten(JobText.statement(plan.sql()), 200));
    Table facts = new Table();
    if (plan.error() != null) {
      facts.row(MARGIN + "Would fail", JobText.problem(plan.error()));
    } else {
      String reason = plan.reason() == null ? "" : ": " + plan.reason();
      facts.row(MARGIN + "Method", plan.method() + reason);
      if (plan.rowsEstimated() > 0) {
        facts.row(MARGIN + "Rows", "about " + Quantities.count(plan.rowsEstimated()));
      }
      if (plan.extraBytes() > 0) {
        facts.row(MARGIN + "Extra disk", "about " + Quantities.bytes(plan.extraBytes()));
      }
      if (!plan.relatedTables().isEmpty()) {
        facts.row(
            MARGIN + "Also locks",
            plan.relatedTables().stream().map(NamedObject::toString).collect(joining(", ")));
      }
      facts.row(MARGIN + "Revertible", plan.revertible() ? "yes" : "no");
    }
    if (!plan.blockedBy().isEmpty()) {
      facts.row(MARGIN + "Waits for", JobText.ids(plan.blockedBy()));
    }
    plan.warnings().forEach(warning -> facts.row(MARGIN + "Warning", JobText.warning(warning)));
    facts.print(out);
    out.diff(MARGIN, DefinitionDiff.of(plan), colour);
    out.line("");
  }
}
