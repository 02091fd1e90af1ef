package dev.alterflow.server.dashboard;

import static dev.alterflow.server.dashboard.Dashboard.MANUAL;
import static dev.alterflow.server.dashboard.Dashboard.TEMPORAL_UI;
import static dev.alterflow.server.dashboard.Dashboard.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.AlterflowClient;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.api.SchedulingMode;
import dev.alterflow.server.testing.Ledger;
import dev.alterflow.server.testing.NodeProcess;
import dev.alterflow.server.testing.Stack;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.Keys;
import org.openqa.selenium.chromium.ChromiumNetworkConditions;

/** Uses the dashboard of a real node as a person would. */
class DashboardTest {
  @RegisterExtension static final Dashboard DASHBOARD = new Dashboard();

  private final Stack stack = DASHBOARD.stack();
  private final AlterflowClient client = DASHBOARD.client();
  private final Browser browser = DASHBOARD.browser();

  @Test
  void signsInAndOffersOnlyWhatTheRoleAllows() {
    browser.open("/targets");
    browser.press(".caller", "Sign out");
    browser.type("token", "wrong\n");
    browser.awaitText(".note", "does not accept this token");
    assertThat(browser.evaluate("sessionStorage.length")).isEqualTo("0");

    browser.signIn(NodeProcess.VIEWER_TOKEN);
    browser.awaitTexts("[aria-label=main] button", "Run checks", "Find leftovers");
    browser.awaitTexts("#bar nav a", "Activity", "History", "Rollouts", "Targets");
    assertThat(browser.evaluate("localStorage.length + document.cookie")).isEqualTo("0");

    browser.signIn(NodeProcess.ADMIN_TOKEN);
    browser.awaitText("[aria-label=main] button", "Pause target");
  }

  @Test
  void takesACopyFromItsPlanToItsPurge() {
    Ledger ledger = Ledger.create(stack.mysql(), 3000);
    browser.open("/submit");
    browser.type("database", ledger.database());
    browser.type("sql", Ledger.WIDEN);
    browser.press("form", "Options");
    browser.press("[name=cutOver]", "manual");
    browser.type("maxRowsPerSecond", "5");
    browser.press("form", "Show plan");
    browser.awaitText(".plan ins", "`amount` bigint");
    browser.type("maxRowsPerSecond", "10");
    browser.awaitTexts(".plan, .submit");
    browser.press("form", "Show plan");
    browser.awaitText(".plan .facts", "copy");
    assertThat(DASHBOARD.jobsIn(ledger.database())).isEmpty();

    browser.press(".submit", "Submit 1 job");
    browser.awaitText(".heading .badge", "running");
    long id = DASHBOARD.jobsIn(ledger.database()).get(0).id();
    assertThat(client.job(id).options().maxRowsPerSecond()).isEqualTo(10);
    assertThat(DASHBOARD.requests()).anyMatch(sent -> sent.path("headers").has("Idempotency-Key"));

    tuneWhileProgressMoves();
    browser.awaitText(".heading .badge", "ready");
    browser.press(".heading", "Cut over");
    assertThat(ledger.amountType()).isEqualTo("int");
    browser.press("dialog", "Cut over now");
    browser.awaitText(".heading .badge", "done");
    assertThat(ledger.amountType()).isEqualTo("bigint");

    assertThat(browser.texts(".step .name"))
        .containsSubsequence("queued", "prepare", "backfill", "verify", "ready", "cut-over");
    assertThat(browser.find(".plot polyline").getDomAttribute("points")).matches("[\\d., ]+");
    assertThat(browser.texts(".diff del")).singleElement().asString().contains("`amount` int");
    assertThat(browser.texts(".events tr")).anyMatch(row -> row.contains("admincut-over"));
    assertThat(browser.find("a[target]").getDomAttribute("href"))
        .startsWith(TEMPORAL_UI)
        .isEqualTo(client.job(id).workflowUrl());

    browser.open("/targets");
    browser.press(".kept " + row(id), "Purge");
    browser.press("dialog", "Drop 1 kept table");
    browser.awaitTexts(".kept " + row(id));
    assertThat(client.job(id).revertibleUntil()).isNull();
  }

  private void tuneWhileProgressMoves() {
    browser.evaluate("getSelection().selectAllChildren(document.querySelector('.sql'))");
    awaitProgress();
    assertThat(browser.evaluate("getSelection().toString()")).isEqualTo(Ledger.WIDEN);

    browser.press(".heading", "Tune");
    browser.type("maxRowsPerSecond", "90");
    awaitProgress();
    assertThat(browser.evaluate("document.activeElement.value")).isEqualTo("90");
    browser.driver().switchTo().activeElement().sendKeys("00", Keys.ENTER);
    browser.awaitText(".facts", "maxRowsPerSecond=9000");
  }

  private void awaitProgress() {
    browser.awaitText(".figures", "rows");
    List<String> before = browser.texts(".figures strong");
    browser.eventually(() -> assertThat(browser.texts(".figures strong")).isNotEqualTo(before));
  }

  @Test
  void drawsBlockersAndAsksBeforeCancelling() {
    String database = Ledger.create(stack.mysql(), 10).database();
    long holder = DASHBOARD.submit(database, Ledger.WIDEN, MANUAL);
    long waiter = DASHBOARD.submit(database, "ALTER TABLE ledger ADD note INT", JobOptions.NONE);
    browser.open("/");
    browser.awaitText(row(holder) + " .badge", "ready");
    browser.awaitText(row(waiter), "Waits for #" + holder);
    assertThat(browser.texts(".arrow[data-from='%d'][data-to='%d']".formatted(holder, waiter)))
        .hasSize(1);
    assertFitsANarrowWindow();

    browser.press(row(holder), "Cancel");
    browser.driver().switchTo().activeElement().sendKeys(Keys.ENTER);
    browser.awaitTexts("dialog");
    assertThat(client.job(holder).state()).isEqualTo(JobState.READY);

    browser.press(row(holder), "Pause");
    browser.awaitText(row(holder) + " .badge", "paused");
    assertThat(browser.evaluate("document.activeElement.textContent")).isEqualTo("Resume");

    browser.press(row(holder), "Cancel");
    browser.press("dialog", "Cancel job");
    browser.awaitText(row(holder) + " .badge", "cancelled");
    browser.awaitText(row(waiter) + " .badge", "done");
  }

  @Test
  void filtersHistoryAndShowsHostileTextAsText() {
    String database = stack.mysql().newDatabase();
    String name = "<img src=x onerror=alert(1)>&#?";
    String sql = "CREATE TABLE `" + name + "` (id INT COMMENT '</pre><script>alert(2)</script>')";
    long made = DASHBOARD.submit(database, sql, JobOptions.NONE);
    long failed = DASHBOARD.submit(database, "ALTER TABLE `<b>\u202e` ADD c INT", JobOptions.NONE);

    browser.open("/history");
    browser.type("database", database + "\n");
    browser.awaitTexts("td .badge", "failed", "done");
    browser.awaitTexts("td .subject", database + ".<b>‹U+202E›", database + "." + name);
    assertThat(browser.texts("main img, main script, main b")).isEmpty();
    browser.press("[name=state]", "failed");
    browser.awaitTexts("td.id", "#" + failed);
    browser.press("[name=state]", "any");
    browser.type("table", name + "\n");
    browser.awaitTexts("td.id", "#" + made);

    browser.press("td.id", "#" + made);
    browser.awaitTexts("[aria-label=Summary] .sql", sql);
    browser.awaitText(".diff ins", "<script>alert(2)</script>");
    assertThat(browser.texts("main img, main script")).isEmpty();
    assertFitsANarrowWindow();
  }

  @Test
  void asksBeforeADropAndRevertsIt() {
    Ledger ledger = Ledger.create(stack.mysql(), 10);
    browser.open("/submit");
    browser.type("database", ledger.database());
    browser.type("sql", "DROP TABLE ledger" + Keys.chord(Keys.CONTROL, Keys.ENTER));
    browser.press(".submit", "Submit 1 job");
    browser.press("dialog", "Submit anyway");
    browser.press(".heading", "Revert");
    browser.awaitText("dialog", "brings back " + ledger.database() + ".ledger");
    browser.press("dialog", "Revert change");
    browser.awaitText(".facts dt", "Reverts");
    browser.awaitText(".heading .badge", "done");
    assertThat(ledger.amountType()).isEqualTo("int");
  }

  @Test
  void checksAndSwitchesATarget() {
    browser.open("/targets");
    browser.press("main", "Run checks");
    browser.awaitText(".checks", client.checks(Stack.TARGET).get(0).name());
    browser.press("main", "Pause target");
    browser.press("dialog", "Pause all work");
    browser.press("main", "Use queue mode");
    browser.press("dialog", "Switch mode");
    browser.awaitText("main button", "Use concurrent mode");
    assertThat(client.target(Stack.TARGET).paused()).isTrue();
    assertThat(client.target(Stack.TARGET).mode()).isEqualTo(SchedulingMode.QUEUE);

    client.setMode(Stack.TARGET, SchedulingMode.CONCURRENT);
    browser.press("main", "Resume target");
    browser.press("dialog", "Resume all work");
    browser.awaitText("main button", "Pause target");
    assertThat(client.target(Stack.TARGET).paused()).isFalse();
  }

  @Test
  void findsAndDropsALeftover() {
    String database = stack.mysql().newDatabase();
    try (TargetSession session = stack.connect(database)) {
      session.execute("CREATE TABLE _af_999999_0123abcd_old0 (n INT)");
      browser.open("/targets");
      browser.press("main", "Find leftovers");
      browser.press(".leftovers", "Drop");
      browser.awaitText(
          "dialog",
          database + "._af_999999_0123abcd_old0 is dropped for good. It may be the only copy");
      browser.screenshot("leftover");
      browser.press("dialog", "Drop for good");

      browser.awaitText(".leftovers", "Every working table belongs to a job");
      assertThat(session.query("SHOW TABLES")).isEmpty();
    }
  }

  @Test
  void showsThatATargetsServerIsAStrangerAndAcceptsIt() {
    String database = stack.mysql().newDatabase();
    DASHBOARD.run(database, "CREATE TABLE a (n INT)");
    try (TargetSession root = stack.mysql().root()) {
      root.execute("DELETE FROM _alterflow.target_mark");
    }

    browser.open("/");
    browser.awaitText(".note.bad", "WRONG_SERVER");
    browser.open("/targets");
    browser.press("main", "Accept server");
    browser.screenshot("stranger");
    browser.press("dialog", "Accept this server");

    browser.awaitTexts("dialog, .note.bad");
    DASHBOARD.run(database, "CREATE TABLE b (n INT)");
  }

  @Test
  void saysWhenTheNodeIsAwayAndKeepsWhatWasTyped() {
    browser.open("/history");
    browser.awaitText("[aria-label=Jobs]", "o");
    browser.type("table", "half typed");
    ChromiumNetworkConditions offline = new ChromiumNetworkConditions();
    offline.setOffline(true);
    browser.driver().setNetworkConditions(offline);
    browser.awaitText("#outage", "Cannot reach the node");
    assertThat(browser.texts("[aria-label=Jobs]")).hasSize(1);
    browser.driver().deleteNetworkConditions();
    browser.awaitTexts("#outage p");
    assertThat(browser.evaluate("document.activeElement.value")).isEqualTo("half typed");
  }

  @Test
  void asksNothingWhileItsTabIsHidden() {
    browser.open("/targets");
    browser.awaitText("main", "Schema version");
    browser.driver().manage().window().minimize();
    browser.eventually(() -> assertThat(browser.evaluate("document.hidden")).isEqualTo("true"));
    DASHBOARD.requests();
    // The page's own timers run in order, so a poll that was due has started when this returns.
    browser.driver().executeAsyncScript("setTimeout(arguments[0], 2000)");
    assertThat(DASHBOARD.requests()).isEmpty();
    browser.driver().manage().window().maximize();
    browser.eventually(() -> assertThat(DASHBOARD.requests()).isNotEmpty());
  }

  @Test
  void showsTheHeadOfALongQueue() {
    String database = Ledger.create(stack.mysql(), 10).database();
    long holder = DASHBOARD.submit(database, Ledger.WIDEN, MANUAL);
    client.act(holder, JobAction.PAUSE);
    long first =
        DASHBOARD.submit(database, "ALTER TABLE ledger COMMENT 'x';".repeat(130), JobOptions.NONE);
    browser.open("/");
    browser.awaitText(row(first), "Waits for #" + holder);
    assertThat(browser.texts("[aria-label=Waiting] tbody tr")).hasSizeBetween(25, 50);

    browser.press("main", "All waiting jobs");
    browser.press("main", "Older");
    browser.awaitText("td.id", "#" + (first + 79));
    browser.press("main", "Older");
    browser.awaitText(row(first), "queued");
    browser.awaitTexts("main nav a", "Newest");

    // Cancelling the script's first job cancels the rest, which other tests must not meet.
    client.act(first, JobAction.CANCEL);
    client.act(holder, JobAction.CANCEL);
    DASHBOARD.await(first + 129, JobState.CANCELLED);
    DASHBOARD.await(holder, JobState.CANCELLED);
  }

  private void assertFitsANarrowWindow() {
    Map<String, Object> phone =
        Map.of("width", 380, "height", 800, "deviceScaleFactor", 1, "mobile", false);
    browser.driver().executeCdpCommand("Emulation.setDeviceMetricsOverride", phone);
    String width = browser.evaluate("document.documentElement.scrollWidth");
    browser.driver().executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
    assertThat(Integer.parseInt(width)).isLessThanOrEqualTo(380);
  }
}
