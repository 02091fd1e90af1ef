package dev.alterflow.activities.testing;

import static com.google.common.base.Preconditions.checkState;

import dev.alterflow.activities.mysql.check.Grant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** All that Alterflow's account may do in the tests, so that a need for more fails a test. */
public final class LeastGrants {
  private static final Pattern VERSION = Pattern.compile("Ver (\\d+)\\.(\\d+)\\.(\\d+)");

  private LeastGrants() {}

  /** Returns the GRANT statements that the server checks ask for, for the mysqld on the PATH. */
  static String script(String account) {
    String banner = Programs.run(List.of(Programs.find("mysqld"), "--no-defaults", "--version"));
    Matcher parts = VERSION.matcher(banner);
    checkState(parts.find(), "Cannot read the version in %s", banner);
    int version = 0;
    for (int part = 1; part <= 3; part++) {
      version = version * 100 + Integer.parseInt(parts.group(part));
    }
    return String.join(";\n", Grant.statements(account, version)) + ";";
  }
}
