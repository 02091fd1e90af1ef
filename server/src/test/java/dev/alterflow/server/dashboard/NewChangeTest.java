package dev.alterflow.server.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.server.testing.Ledger;
import dev.alterflow.server.testing.NodeProcess;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.Keys;

/** The form for a new change. */
class NewChangeTest {
  @RegisterExtension static final Dashboard DASHBOARD = new Dashboard();

  private final Browser browser = DASHBOARD.browser();
  private final String database = Ledger.create(DASHBOARD.stack().mysql(), 10).database();

  @Test
  void aDraftSurvivesAReloadAndItsOptionsShowWhileFolded() {
    write("ALTER TABLE ledger ADD note TEXT");
    browser.press("form", "Options");
    browser.press("[name=cutOver]", "manual");
    browser.type("maxLockWaitMillis", "900");

    browser.driver().navigate().refresh();

    browser.awaitTexts(
        "details:not([open]) .chosen", "Cut-over: manual", "Longest lock wait, ms: 900");
    assertThat(browser.find(".chosen").isDisplayed()).isTrue();
    assertThat(sql()).isEqualTo("ALTER TABLE ledger ADD note TEXT");
    browser.screenshot("draft");

    browser.signIn(NodeProcess.ADMIN_TOKEN);
    browser.eventually(() -> assertThat(sql()).isEmpty());
  }

  @Test
  void aWarningIsInViewAndTheConfirmationSaysWhatIsDestroyed() {
    write(
        "CREATE TABLE a (n INT); CREATE TABLE b (n INT); ALTER TABLE ledger DROP amount; DROP TABLE a, b");
    browser.press("form", "Show plan");

    browser.awaitText(".submit", database + ".ledger.amount");
    assertThat(
            browser.evaluate(
                "document.querySelector('.risks').getBoundingClientRect().bottom < innerHeight"))
        .isEqualTo("true");
    browser.screenshot("warning");
    browser.press(".submit", "Submit 4 jobs");
    browser.awaitTexts("dialog .sql", "ALTER TABLE ledger DROP amount", "DROP TABLE a, b");
    browser.awaitText("dialog .note", database + ".ledger.amount");
    browser.screenshot("confirm-submit");
    browser.press("dialog", "Go back");
    assertThat(DASHBOARD.jobsIn(database)).isEmpty();
  }

  @Test
  void anErrorGoesWhenTheSqlIsEdited() {
    write("ALTER TABEL ledger");
    browser.press("form", "Show plan");
    browser.awaitText(".note.bad", "SYNTAX_ERROR");

    browser.find("[name=sql]").sendKeys(Keys.BACK_SPACE);

    browser.awaitTexts(".note.bad");
  }

  @Test
  void lateAnswersLeaveWhatWasTypedSince() {
    write("ALTER TABEL ledger");
    browser.holdAnswers();
    browser.press("form", "Show plan");
    browser.type("sql", "CREATE TABLE a (n INT)");
    browser.releaseAnswers();
    browser.press("form", "Show plan");
    browser.awaitText(".submit", "Submit 1 job");
    assertThat(browser.texts(".note.bad")).isEmpty();

    browser.holdAnswers();
    browser.press(".submit", "Submit 1 job");
    browser.type("sql", "CREATE TABLE b (n INT)");
    browser.releaseAnswers();

    browser.awaitText(".note.good", "was submitted");
    assertThat(sql()).isEqualTo("CREATE TABLE b (n INT)");
    browser.press(".note.good", "See its jobs");
    browser.awaitText(".sql", "CREATE TABLE a");
  }

  private void write(String sql) {
    browser.open("/submit");
    browser.type("database", database);
    browser.type("sql", sql);
  }

  private String sql() {
    return browser.find("[name=sql]").getDomProperty("value");
  }
}
