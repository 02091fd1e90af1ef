package dev.alterflow.server.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.steps.FaultPoints;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobPatch;
import dev.alterflow.server.testing.Ledger;
import dev.alterflow.server.testing.NodeProcess;
import dev.alterflow.server.testing.Stack;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** Nodes in JVMs of their own are killed, frozen and stopped in the middle of a copy. */
class TakeOverTest {
  @Test
  void copyGoesOnFromWhereItWasAndAZombieDoesNoHarm() {
    try (Stack stack = Stack.builder().workers(0, 0).build();
        Ledger ledger = Ledger.create(stack.mysql(), 100_000).start()) {
      NodeProcess first = stack.startProcess(stack.settings(4, 2));
      Job job = stack.submit(ledger.database(), Ledger.WIDEN, Options.slowly(4000));
      stack.awaitCopied(job, 8000);
      stack.jobs().tune(job.id(), new JobPatch(null, null, 100L, null), Stack.ACTOR);

      NodeProcess second = stack.startProcess(stack.settings(4, 2));
      first.freeze();
      assertGoesOn(stack, job);
      first.thaw();
      second.kill();
      assertGoesOn(stack, job);
      stack.startNode(stack.settings(4, 2));
      first.terminate();
      assertGoesOn(stack, job);

      stack.jobs().tune(job.id(), Options.FULL_SPEED, Stack.ACTOR);
      assertThat(stack.finish(job).warnings()).isEmpty();
      assertThat(ledger.amountType()).isEqualTo("bigint");
    }
  }

  @Test
  void nodeThatStandsStillWithTheTableLockedLosesTheLockAndCannotSwap() {
    Stack stack = Stack.shared();
    AtomicBoolean stood = new AtomicBoolean();
    try (Ledger ledger = Ledger.create(stack.mysql(), 2000).start()) {
      stack.setFaultPoints(
          (id, point) -> {
            if (point.equals("cut-over:before-rename") && !stood.getAndSet(true)) {
              long writes = ledger.writes();
              Checks.eventually(
                  "the application to write again", () -> ledger.writes() > writes + 50);
            }
          });
      stack.finish(stack.submit(ledger.database(), Ledger.WIDEN, Options.COPY));
      assertThat(stood).isTrue();
    } finally {
      stack.setFaultPoints(FaultPoints.NONE);
    }
  }

  /** A copy that started again would show far fewer rows on the way. */
  private static void assertGoesOn(Stack stack, Job job) {
    long before = stack.jobs().get(job.id()).progress().rowsCopied();
    stack.await(
        job,
        "to go on",
        seen -> {
          assertThat(seen.progress().rowsCopied()).isGreaterThan(before - 4000);
          return seen.progress().rowsCopied() > before + 150;
        });
  }
}
