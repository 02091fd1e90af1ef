package dev.alterflow.server.dashboard;

import static dev.alterflow.server.dashboard.Dashboard.MANUAL;
import static dev.alterflow.server.dashboard.Dashboard.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.api.AlterflowClient;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.api.SchedulingMode;
import dev.alterflow.api.Strategy;
import dev.alterflow.server.testing.Ledger;
import dev.alterflow.server.testing.Stack;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the dashboard says about a job, and asks before it acts on one. */
class JobControlsTest {
  @RegisterExtension static final Dashboard DASHBOARD = new Dashboard();

  private final Browser browser = DASHBOARD.browser();
  private final AlterflowClient client = DASHBOARD.client();
  private final String database = Ledger.create(DASHBOARD.stack().mysql(), 300).database();

  @Test
  void purgeNamesEveryTableThatGoes() {
    DASHBOARD.run(database, "CREATE TABLE a (n INT)");
    long drop = DASHBOARD.run(database, "DROP TABLE a, ledger");

    browser.open("/jobs/" + drop);
    browser.press(".heading", "Purge");
    assertAsksAbout("a", "ledger");
    browser.open("/targets");
    browser.press(".kept " + row(drop), "Purge");
    assertAsksAbout("a", "ledger");
    browser.screenshot("purge");
    browser.press("dialog", "Drop 2 kept tables");

    browser.awaitTexts(".kept " + row(drop));
  }

  @Test
  void aFailedJobIsRetriedWithAnotherStatement() {
    long failed =
        DASHBOARD.await(
            DASHBOARD.submit(database, "TRUNCATE ledgre", JobOptions.NONE), JobState.FAILED);

    browser.open("/jobs/" + failed);
    browser.press(".heading", "Retry");
    browser.type("sql", "TRUNCATE ledger");
    browser.screenshot("retry");
    browser.press("dialog", "Retry");
    browser.awaitText(".heading .badge", "done");

    browser.open("/jobs/" + failed);
    browser.awaitText("main", "Retried as");
    browser.awaitTexts(".heading button");
  }

  @Test
  void aSupersededJobCanBePurgedButNotReverted() {
    long truncate = DASHBOARD.run(database, "TRUNCATE ledger");
    DASHBOARD.run(database, "ALTER TABLE ledger ADD n INT");

    browser.open("/jobs/" + truncate);
    browser.awaitTexts(".heading button", "Purge");
    browser.press(".heading", "Purge");
    browser.press("dialog", "Drop 1 kept table");
    browser.awaitTexts(".heading button");
  }

  @Test
  void aHeldDropOffersACutOverThatNamesEveryTable() {
    DASHBOARD.run(database, "CREATE TABLE a (n INT)");
    long drop = DASHBOARD.submit(database, "DROP TABLE a, ledger", MANUAL);

    browser.open("/");
    browser.awaitText(row(drop), "Nothing has changed yet");
    browser.press(row(drop), "Cut over");
    browser.awaitText("dialog", "This drops " + database + ".a, " + database + ".ledger.");
    browser.screenshot("held-drop");
    browser.press("dialog", "Cut over now");

    browser.awaitText(row(drop) + " .badge", "done");
  }

  private void assertAsksAbout(String first, String second) {
    browser.awaitTexts("dialog li strong", database + "." + first, database + "." + second);
  }

  @Test
  void revertFitsTheKindOfJobAndHistoryMarksIt() {
    JobOptions forced = JobOptions.builder().strategy(Strategy.COPY).build();
    long copy = DASHBOARD.await(DASHBOARD.submit(database, Ledger.WIDEN, forced), JobState.DONE);
    browser.open("/jobs/" + copy);
    browser.awaitText(".facts", "The changeis in effect");
    browser.press(".heading", "Revert");
    browser.awaitText("dialog del", "`amount` bigint");
    browser.screenshot("revert-copy");
    browser.press("dialog", "Revert change");
    browser.awaitText(".facts dt", "Reverts");
    browser.awaitText(".heading .badge", "done");

    long truncate = DASHBOARD.run(database, "TRUNCATE ledger");
    browser.open("/jobs/" + truncate);
    browser.awaitText("h1", "#" + truncate);
    browser.press(".heading", "Revert");
    browser.awaitText("dialog", "brings back the rows of " + database + ".ledger");
    assertThat(browser.texts("dialog").get(0)).doesNotContain("column");

    browser.open("/history");
    browser.type("table", database + ".ledger\n");
    browser.awaitTexts("td .badge", "done", "done", "reverted");
    browser.awaitText(row(copy), "Reverted by #" + client.job(copy).revertedBy());
    browser.screenshot("history");
  }

  @Test
  void historyTakesARangeOfDaysInTheBrowsersZone() {
    long id = DASHBOARD.run(database, "CREATE TABLE a (n INT)");
    browser.open("/history?database=" + database);
    browser.awaitText(row(id), "done");
    LocalDate day =
        LocalDate.parse(
            browser.evaluate(
                "new Date('" + client.job(id).createdAt() + "').toLocaleDateString('sv')"));

    filterDays(day.plusDays(1), day.plusDays(2));
    browser.awaitText("[aria-label=Jobs]", "No job matches");
    filterDays(day, day);
    browser.awaitTexts("td.id", "#" + id);
    filterDays(day.minusDays(2), day.minusDays(1));
    browser.awaitText("[aria-label=Jobs]", "No job matches");
  }

  /** The keys that a date field takes depend on the browser's language. */
  private void filterDays(LocalDate from, LocalDate to) {
    browser.evaluate("document.querySelector('[name=from]').value = '" + from + "'");
    browser.evaluate("document.querySelector('[name=to]').value = '" + to + "'");
    browser.press("form", "Filter");
  }

  @Test
  void thePlotShowsAPauseAsZeroAndClearingATunedFieldRestoresItsDefault() {
    long id =
        DASHBOARD.submit(database, Ledger.WIDEN, MANUAL.toBuilder().maxRowsPerSecond(5L).build());
    browser.eventually(
        () ->
            assertThat(client.detail(id).rates())
                .hasSizeGreaterThan(1)
                .anyMatch(rate -> rate.rowsPerSecond() > 0));
    browser.open("/jobs/" + id);
    browser.awaitText(".facts", "The changeis only on a hidden copy");
    browser.press(".heading", "Pause");
    browser.awaitText(".heading .badge", "paused");

    browser.eventually(
        () ->
            assertThat(browser.find(".plot polyline").getDomAttribute("points"))
                .matches(".* \\d?\\d\\.\\d\\d,100\\.00 100\\.00,100\\.00"));
    browser.screenshot("paused");

    browser.press(".heading", "Tune");
    browser.type("maxRowsPerSecond", "");
    browser.type("maxLockWaitMillis", "700");
    browser.screenshot("tune");
    browser.press("dialog", "Apply");
    browser.awaitTexts("dialog");
    assertThat(client.job(id).options())
        .isEqualTo(MANUAL.toBuilder().maxLockWaitMillis(700).build());
    client.act(id, JobAction.CANCEL);
    DASHBOARD.await(id, JobState.CANCELLED);
  }

  @Test
  void aWaitThatOnlyQueueModeCausesSaysSo() {
    String unrelated = Ledger.create(DASHBOARD.stack().mysql(), 10).database();
    client.setMode(Stack.TARGET, SchedulingMode.QUEUE);
    try {
      long ahead =
          DASHBOARD.submit(
              database, Ledger.WIDEN, JobOptions.builder().maxRowsPerSecond(1L).build());
      long behind = DASHBOARD.submit(unrelated, Ledger.WIDEN, JobOptions.NONE);
      browser.open("/");

      browser.awaitText(row(behind), "Waits for #" + ahead + "The target is in queue mode");
      browser.screenshot("queue-mode");
      client.act(ahead, JobAction.CANCEL);
      DASHBOARD.await(behind, JobState.DONE);
    } finally {
      client.setMode(Stack.TARGET, SchedulingMode.CONCURRENT);
    }
  }
}
