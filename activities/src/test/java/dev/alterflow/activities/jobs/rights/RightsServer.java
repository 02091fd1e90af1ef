package dev.alterflow.activities.jobs.rights;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.TargetSet;
import dev.alterflow.activities.mysql.TargetSettings;
import dev.alterflow.activities.testing.MySqlServer;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** A server of its own with the objects of setup.sql, as these tests change global settings. */
final class RightsServer implements AutoCloseable {
  final MySqlServer mysql;
  private final TargetSession root;
  private final TargetSet targets;
  private int accounts;

  RightsServer(String... options) throws IOException {
    mysql = MySqlServer.start(options);
    root = mysql.root();
    targets = new TargetSet(List.of(TargetSettings.withDefaults("main", mysql.login())));
    lines("setup.sql").forEach(root::execute);
  }

  static List<String> lines(String resource) throws IOException {
    return Resources.readLines(Resources.getResource(RightsServer.class, resource), UTF_8);
  }

  ClientRights rights() {
    return new ClientRights(targets);
  }

  void run(String... statements) {
    List.of(statements).forEach(root::execute);
  }

  /** Signs in as a new account, after these statements, in which $ stands for its name. */
  TestClient client(List<String> grants) throws SQLException {
    String user = "client" + ++accounts;
    // Any privilege in shop lets it be the default database.
    run("CREATE USER " + user, "GRANT SHOW VIEW ON shop.merged TO " + user);
    grants.forEach(grant -> run(grant.replace("$", user)));
    return new TestClient(mysql, user);
  }

  @Override
  public void close() {
    targets.close();
    root.close();
    mysql.close();
  }
}
