package dev.alterflow.server.dashboard;

import dev.alterflow.api.*;
import dev.alterflow.server.testing.*;
import java.nio.file.*;
import java.util.*;
import org.openqa.selenium.OutputType;

class ShotsTest {
  Browser b;

  void shot(String n, int w, int h, boolean dark) throws Exception {
    b.driver()
        .executeCdpCommand(
            "Emulation.setDeviceMetricsOverride",
            Map.of("width", w, "height", h, "deviceScaleFactor", 1, "mobile", false));
    b.driver()
        .executeCdpCommand(
            "Emulation.setEmulatedMedia",
            Map.of(
                "features",
                List.of(Map.of("name", "prefers-color-scheme", "value", dark ? "dark" : "light"))));
    Thread.sleep(1200);
    Files.write(
        Path.of("/tmp/dash-sel/" + n + ".png"), b.driver().getScreenshotAs(OutputType.BYTES));
  }

  @org.junit.jupiter.api.Test
  void shots() throws Exception {
    try (Stack_ x = null;
        var s = dev.alterflow.server.testing.Stack.builder().build()) {
      try (var r = s.mysql().root()) {
        r.execute("CREATE DATABASE shop");
        for (String t : List.of("orders", "customers", "invoices")) {
          r.execute(
              "CREATE TABLE shop."
                  + t
                  + " (id INT PRIMARY KEY, total INT NOT NULL, email VARCHAR(80), created_at DATETIME)");
          r.execute(
              "INSERT INTO shop."
                  + t
                  + " SELECT n,n,CONCAT('u',n),NOW() FROM util.seq WHERE n<="
                  + (t.equals("orders") ? 100000 : 8000));
          r.execute("ANALYZE TABLE shop." + t);
        }
      }
      var n = s.startProcess();
      var c = n.client();
      java.util.function.BiFunction<String, JobOptions, Long> go =
          (q, o) -> c.submit(new Submission("main", "shop", q, o)).get(0).id();
      go.apply(
          "CREATE TABLE coupons (id BIGINT PRIMARY KEY, code VARCHAR(32) NOT NULL UNIQUE)", null);
      go.apply(
          "ALTER TABLE invoices MODIFY total DECIMAL(12,2) NOT NULL",
          JobOptions.builder().strategy(Strategy.COPY).build());
      long o =
          go.apply(
              "ALTER TABLE orders MODIFY total BIGINT NOT NULL",
              JobOptions.builder().maxRowsPerSecond(1500L).build());
      go.apply(
          "ALTER TABLE customers MODIFY id BIGINT NOT NULL",
          JobOptions.builder().cutOver(CutOverMode.MANUAL).build());
      go.apply("CREATE INDEX by_date ON orders (created_at)", null);
      go.apply("ALTER TABLE customers ADD locale VARCHAR(12)", null);
      go.apply(
          "CREATE VIEW sales AS SELECT c.locale, o.total FROM orders o JOIN customers c USING (email)",
          null);
      try (Browser br = new Browser(n.url())) {
        b = br;
        try {
          shot("signin", 800, 500, false);
          b.signIn(NodeProcess.ADMIN_TOKEN);
          b.awaitText("main", "ready");
          b.open("/submit");
          b.type("database", "shop");
          b.type(
              "sql", "ALTER TABLE orders DROP email, ADD note TEXT;\nALTER TABLE nope ADD x INT");
          b.press("form", "Options");
          b.press("form", "Show plan");
          b.awaitText(".plan", "orders");
          shot("submit", 1280, 1250, false);
          b.open("/targets");
          b.press("main", "Run checks");
          b.awaitText(".checks", "holds");
          shot("targets", 1280, 900, true);
          b.open("/");
          shot("activity", 1280, 960, false);
          shot("narrow", 400, 1300, true);
          b.open("/jobs/" + o);
          shot("job", 1280, 1050, true);
          b.press(".heading", "Tune");
          shot("tune", 1000, 700, false);
          b.open("/history");
          shot("history", 1000, 700, false);
        } finally {
          System.out.println(b.complaints());
          shot("last", 1000, 700, false);
        }
      }
    }
  }

  interface Stack_ extends AutoCloseable {}
}
