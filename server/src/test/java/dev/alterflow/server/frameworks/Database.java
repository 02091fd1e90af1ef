package dev.alterflow.server.frameworks;

import dev.alterflow.activities.testing.Programs;
import dev.alterflow.activities.testing.ServerProcess;
import java.util.List;
import java.util.stream.Stream;

/** A database, and the port by which a tool reaches it: MySQL's own or the gateway's. */
record Database(int port, String name) {
  static final String USER = "migrator";
  static final String PASSWORD = "migrator-secret";

  String url() {
    return "jdbc:mysql://" + ServerProcess.HOST + ":" + port + "/" + name;
  }

  /** Runs a program that finds the database in its environment, and returns its output. */
  String run(List<String> command) {
    List<String> environment =
        List.of(
            "env",
            "BLOG_HOST=" + ServerProcess.HOST,
            "BLOG_PORT=" + port,
            "BLOG_USER=" + USER,
            "BLOG_PASSWORD=" + PASSWORD,
            "BLOG_DATABASE=" + name,
            "PYTHONDONTWRITEBYTECODE=1");
    return Programs.run(Stream.concat(environment.stream(), command.stream()).toList());
  }
}
