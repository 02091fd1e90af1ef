package dev.alterflow.server.dashboard;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.alterflow.api.Json;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium on one node's dashboard. Each look-up waits for what it asks for. */
final class Browser implements AutoCloseable {
  /** A copy may have to end meanwhile, on a loaded machine. */
  private static final Duration TIMEOUT = Duration.ofSeconds(90);

  private final ChromeDriver driver;
  private final URI node;

  /** Given both programs, Selenium does not run its Manager, which downloads and reports use. */
  Browser(URI node) {
    this.node = node;
    ChromeOptions options = new ChromeOptions().setBinary(onPath("chromium"));
    options.addArguments(
        "--headless",
        "--window-size=1280,900",
        "--disable-gpu",
        "--disable-dev-shm-usage",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE " + node.getHost());
    if ("root".equals(System.getProperty("user.name"))) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability(
        ChromeOptions.LOGGING_PREFS, Map.of(LogType.BROWSER, "ALL", LogType.PERFORMANCE, "ALL"));
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver")).build(),
            options);
    driver.get(node + "/");
  }

  private static File onPath(String program) {
    return Splitter.on(File.pathSeparator)
        .splitToStream(requireNonNull(System.getenv("PATH")))
        .map(folder -> Path.of(folder, program))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "Cannot test the dashboard: "
                        + program
                        + " is not on the PATH. Install Debian's chromium and chromium-driver"))
        .toFile();
  }

  ChromeDriver driver() {
    return driver;
  }

  /** Goes to a route such as /history, without loading the page again. */
  void open(String route) {
    driver.get(node + "/#" + route);
  }

  /** Loads the page again without a half-written script, so that the next test starts afresh. */
  void forgetDraft() {
    driver.executeScript(
        "['draft', 'rollout-draft'].forEach(name => sessionStorage.removeItem('alterflow.' + name))");
    driver.navigate().refresh();
    awaitText(".caller", "Sign out");
  }

  /** Keeps each answer to a POST from the page until {@link #releaseAnswers} is called. */
  void holdAnswers() {
    driver.executeScript(
        """
        const realFetch = fetch;
        const released = new Promise((resolve) => {
          window.releaseAnswers = () => { window.fetch = realFetch; resolve(); };
        });
        window.fetch = async (url, options) => {
          const response = await realFetch(url, options);
          if (options.method === 'POST') await released;
          return response;
        };
        """);
  }

  void releaseAnswers() {
    driver.executeScript("releaseAnswers()");
  }

  /** With -Dscreenshots=FOLDER, saves a picture of the page there for a person to look at. */
  void screenshot(String name) {
    String folder = System.getProperty("screenshots");
    if (folder != null) {
      try {
        Files.write(Path.of(folder, name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  void signIn(String token) {
    eventually(() -> find("input[name=token], .caller"));
    if (!texts(".caller").isEmpty()) {
      press(".caller", "Sign out");
    }
    type("token", token + "\n");
    awaitText(".caller", "Sign out");
  }

  WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  /** The text of all that matches now, read in one go so that no update comes between. */
  List<String> texts(String selector) {
    Object texts =
        driver.executeScript(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)",
            selector);
    return ((List<?>) requireNonNull(texts)).stream().map(String::valueOf).toList();
  }

  void awaitText(String selector, String text) {
    eventually(() -> assertThat(String.join("\n", texts(selector))).as(selector).contains(text));
  }

  void awaitTexts(String selector, String... expected) {
    eventually(() -> assertThat(texts(selector)).as(selector).containsExactly(expected));
  }

  /** Clicks the button, link, summary or option with that label inside {@code scope}. */
  void press(String scope, String label) {
    String control = ".//*[self::button or self::a or self::summary or self::option][.='%s']";
    eventually(() -> find(scope).findElement(By.xpath(control.formatted(label))).click());
  }

  void type(String field, String text) {
    eventually(() -> find("[name=" + field + "]").clear());
    find("[name=" + field + "]").sendKeys(text);
  }

  String evaluate(String expression) {
    return String.valueOf(driver.executeScript("return " + expression));
  }

  void eventually(ThrowingRunnable assertion) {
    Awaitility.await()
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .pollDelay(Duration.ZERO)
        .atMost(TIMEOUT)
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .untilAsserted(assertion);
  }

  /** The warnings and errors on the console since the last call. */
  List<String> complaints() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .filter(entry -> entry.getLevel().intValue() >= Level.WARNING.intValue())
        .map(LogEntry::getMessage)
        .toList();
  }

  /** The requests of the dashboard's page since the last call, each with its url and headers. */
  List<JsonNode> requests() {
    return driver.manage().logs().get(LogType.PERFORMANCE).getAll().stream()
        .map(entry -> Json.read(entry.getMessage(), JsonNode.class).path("message"))
        .filter(event -> event.path("method").asText().equals("Network.requestWillBeSent"))
        .map(event -> event.path("params"))
        .filter(sent -> sent.path("documentURL").asText().startsWith("http"))
        .map(sent -> sent.path("request"))
        .toList();
  }

  @Override
  public void close() {
    driver.quit();
  }
}
