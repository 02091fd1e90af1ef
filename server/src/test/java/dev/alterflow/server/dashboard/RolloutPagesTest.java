package dev.alterflow.server.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.RolloutRequest;
import dev.alterflow.api.RolloutState;
import dev.alterflow.server.testing.NodeProcess;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The list of rollouts, a rollout's grid and controls, and the form that starts one. */
class RolloutPagesTest {
  @RegisterExtension static final Dashboard DASHBOARD = new Dashboard();

  private final Browser browser = DASHBOARD.browser();
  private final String prefix = DASHBOARD.stack().mysql().newDatabase() + "_t";

  @Test
  void planShowsDriftAndAFailureIsOneClickAway() {
    createTenants(4);
    run(
        "ALTER TABLE " + prefix + "2.login ADD `<b>legacy` INT",
        "UPDATE " + prefix + "3.login SET email = 1");
    browser.press("#bar", "Rollouts");
    browser.press("main", "New rollout");
    browser.type("databases", prefix + "*");
    browser.type("concurrency", "1");
    browser.type("sql", "ALTER TABLE login ADD UNIQUE (email)");
    browser.press("form", "Show plan");
    browser.awaitTexts("[aria-label='Group 2'] .members", "main/" + prefix + "2");
    browser.awaitText(".drift ins", "<b>legacy");
    browser.screenshot("rollout-plan");
    browser.press(".submit", "Roll out to 4 databases");
    browser.press("dialog", "Start rollout");

    browser.awaitTexts(".heading .badge", "paused");
    browser.awaitTexts(".cell .sign", "✓", "✓", "✕", "·");
    browser.awaitText("[aria-label='Failed or paused']", "main/" + prefix + "3");
    browser.screenshot("rollout-paused");
    browser.eventually(() -> browser.find(".cell[data-state=failed]").click());
    browser.awaitText(".note.bad", "DUPLICATE_ROWS");
    browser.eventually(() -> browser.find(".facts a[href^='#/rollouts/']").click());

    browser.awaitText("h1", "Rollout #");
    run("UPDATE " + prefix + "3.login SET email = id");
    browser.press(".controls", "Retry");
    browser.press("dialog", "Retry");
    browser.awaitTexts(".cell .sign", "✓", "✓", "✓", "✓");
    browser.press("#bar", "Rollouts");
    browser.awaitText("tr[data-rollout]:first-child", "4 done");
    browser.screenshot("rollouts");
  }

  @Test
  void cutOverAndRevertSayThatTheyAreNotAtomic() {
    createTenants(2);
    long id = start("DROP TABLE login", Dashboard.MANUAL);
    browser.open("/rollouts/" + id);

    browser.press(".controls", "Cut over");
    browser.awaitText("dialog", "2 ready databases");
    browser.awaitText("dialog .note", "not atomic");
    browser.screenshot("rollout-cut-over");
    browser.press("dialog", "Cut over all");
    browser.awaitTexts(".heading .badge", "done");
    browser.press(".controls", "Revert");
    browser.awaitText("dialog .note", "not atomic");
    browser.press("dialog", "Revert all");

    browser.awaitTexts(".heading .badge", "reverted");
    browser.awaitTexts(".cell[data-state=reverted] .sign", "↺", "↺");
  }

  @Test
  void memberSaysWhenItsWindowOpensAndTheRolloutCanBePausedAndCancelled() {
    createTenants(2);
    LocalTime later = LocalTime.now(ZoneOffset.UTC).plusHours(5).truncatedTo(ChronoUnit.MINUTES);
    String window = later + "-" + later.plusHours(1) + " UTC";
    long id = start("DROP TABLE login", JobOptions.builder().window(window).build());
    browser.open("/rollouts/" + id);

    browser.eventually(() -> browser.find(".cell[data-state=ready]").click());
    browser.awaitText(".hold-up", "Its window " + window + " opens on");
    browser.awaitText(".hold-up", "goes on by itself");
    browser.screenshot("window");
    browser.press(".facts", "#" + id);
    browser.awaitText("h1", "Rollout #" + id);
    browser.press(".controls", "Pause");
    browser.awaitTexts(".cell .sign", "‖", "·");
    browser.press(".controls", "Resume");
    browser.awaitTexts(".heading .badge", "ready");
    browser.press(".controls", "Cancel");
    browser.press("dialog", "Cancel rollout");

    browser.awaitTexts(".heading .badge", "cancelled");
  }

  @Test
  void viewerFindsOneFailureAmongTenThousandMembers() {
    createTenants(1);
    long id = start("ALTER TABLE login ADD note INT", JobOptions.NONE);
    browser.eventually(
        () ->
            assertThat(DASHBOARD.client().rollouts().get(id).state()).isEqualTo(RolloutState.DONE));
    // Running that many members would take minutes, and the page only reads their rows.
    run(
        "USE " + DASHBOARD.stack().metadataSchema(),
        """
        INSERT INTO ddl_member (rollout_id, member_no, target, database_name, state, reserved, attempt, cut_over_requested, error_json)
        SELECT %d, n, 'main', CONCAT('tenant_', n), IF(n = 777, 'failed', 'done'), 0, 1, 0,
          IF(n = 777, '{"code": "MYSQL_ERROR", "message": "It has no table login"}', NULL)
        FROM util.seq WHERE n BETWEEN 2 AND 10000
        """
            .formatted(id),
        """
        UPDATE ddl_rollout SET state = 'failed', counts_json = '{"byState": {"done": 9999, "failed": 1}}'
        WHERE rollout_id = %d
        """
            .formatted(id));
    browser.signIn(NodeProcess.VIEWER_TOKEN);
    try {
      browser.open("/rollouts/" + id);
      browser.eventually(
          () ->
              assertThat(browser.evaluate("document.querySelectorAll('.cell').length"))
                  .isEqualTo("10000"));
      assertThat(browser.texts(".controls")).isEmpty();
      browser.screenshot("rollout-large");
      browser.eventually(() -> browser.find(".cell[data-state=failed]").click());
      browser.awaitText("dialog", "It has no table login");
      browser.press("dialog", "Close");

      browser.type("member", "tenant_777");
      browser.eventually(() -> assertThat(browser.texts(".cell")).hasSize(11));
      browser.find(".legend [data-state=failed]").click();
      browser.awaitTexts(".cell", "✕tenant_777");
    } finally {
      browser.signIn(NodeProcess.ADMIN_TOKEN);
    }
  }

  private long start(String sql, JobOptions options) {
    RolloutRequest request = RolloutRequest.of(List.of("*"), List.of(prefix + "*"), sql);
    return DASHBOARD.client().rollouts().start(request.withOptions(options), null).id();
  }

  private void createTenants(int count) {
    for (int n = 1; n <= count; n++) {
      run(
          "CREATE DATABASE " + prefix + n,
          "CREATE TABLE " + prefix + n + ".login (id INT PRIMARY KEY, email INT)",
          "INSERT INTO " + prefix + n + ".login VALUES (1, 1), (2, 2)");
    }
  }

  private static void run(String... statements) {
    try (TargetSession root = DASHBOARD.stack().mysql().root()) {
      List.of(statements).forEach(root::execute);
    }
  }
}
