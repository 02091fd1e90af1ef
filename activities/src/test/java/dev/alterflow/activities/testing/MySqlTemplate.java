package dev.alterflow.activities.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A data directory that is initialised once and then copied for each server, because initialising
 * takes ten times as long as starting. It has no binlog and no server UUID.
 */
final class MySqlTemplate {
  static final String USER = "alterflow";
  static final String PASSWORD = "test-secret";
  static final String ZONE = "Europe/Berlin";

  /** Small, and without fsync: a commit survives the death of mysqld but not of the machine. */
  private static final List<String> OPTIONS =
      List.of(
          "--user=" + System.getProperty("user.name"),
          "--bind-address=" + ServerProcess.HOST,
          "--loose-mysqlx=OFF",
          "--character-set-server=utf8mb4",
          "--collation-server=utf8mb4_0900_ai_ci",
          "--innodb-buffer-pool-size=128M",
          "--loose-innodb-redo-log-capacity=64M",
          "--innodb-log-buffer-size=16M",
          "--innodb-flush-method=nosync",
          "--innodb-flush-log-at-trx-commit=2",
          "--innodb-doublewrite=0",
          "--innodb-use-native-aio=OFF",
          "--loose-innodb-log-writer-threads=OFF",
          "--sync-binlog=0");

  private static final String SETUP =
      """
      CREATE USER %1$s@'%%' IDENTIFIED BY '%2$s';
      %3$s
      CREATE DATABASE util;
      CREATE TABLE util.seq (n INT PRIMARY KEY);
      SET cte_max_recursion_depth = 100000;
      INSERT INTO util.seq WITH RECURSIVE s(n) AS
        (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 100000) SELECT n FROM s;
      USE mysql;
      """
          .formatted(USER, PASSWORD, LeastGrants.script(USER + "@'%'"));

  private MySqlTemplate() {}

  /** The command that runs a server on the data directory in that folder. */
  static List<String> command(Scratch folder, int port, List<String> options) {
    List<String> command = new ArrayList<>(List.of(Programs.find("mysqld"), "--no-defaults"));
    command.add("--datadir=" + folder.resolve("data"));
    command.add("--socket=" + folder.resolve("socket"));
    command.add("--port=" + port);
    command.addAll(OPTIONS);
    command.addAll(options);
    return command;
  }

  /** Gives the folder a data directory that suits a server with those options. */
  static void copyTo(Scratch folder, List<String> options) {
    List<String> fixedForGood =
        options.stream()
            .filter(option -> option.matches("--(lower.case.table.names|innodb.page.size).*"))
            .toList();
    try {
      Path template = template(fixedForGood);
      try (Stream<Path> files = Files.walk(template)) {
        for (Path file : files.toList()) {
          Files.copy(file, folder.resolve("data").resolve(template.relativize(file)));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static synchronized Path template(List<String> options) throws IOException {
    String version = Programs.run(List.of(Programs.find("mysqld"), "--no-defaults", "--version"));
    String name =
        "alterflow-template-%s-%.16s"
            .formatted(
                System.getProperty("user.name"),
                Hashing.sha256().hashString(version + OPTIONS + options + SETUP, UTF_8));
    Path template = Path.of(System.getProperty("java.io.tmpdir"), name);
    try (FileChannel guard =
        FileChannel.open(
            template.resolveSibling(name + ".lock"),
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE)) {
      // Closing the channel releases the lock, for which other JVMs wait.
      guard.lock();
      if (!Files.isDirectory(template)) {
        build(template, options);
      }
    }
    return template;
  }

  private static void build(Path template, List<String> options) throws IOException {
    Scratch folder = Scratch.create("mysql");
    int port = ServerProcess.freePort();
    List<String> command = command(folder, port, options);
    command.add("--skip-log-bin");
    try (ServerProcess server = new ServerProcess(folder, command)) {
      Programs.run(Stream.concat(command.stream(), Stream.of("--initialize-insecure")).toList());
      server.start(() -> server.log().contains("ready for connections"));
      String zone =
          Programs.run(
              List.of(Programs.find("mysql_tzinfo_to_sql"), "/usr/share/zoneinfo/" + ZONE, ZONE));
      Programs.run(
          List.of(
              Programs.find("mysql"),
              "--no-defaults",
              "--user=root",
              "--socket=" + folder.resolve("socket"),
              "--execute=" + SETUP + zone));
      server.terminate();
      Files.delete(folder.resolve("data/auto.cnf"));
      // The template appears whole or not at all, so a build that was cut short is never used.
      Files.move(folder.resolve("data"), template, StandardCopyOption.ATOMIC_MOVE);
    }
  }
}
