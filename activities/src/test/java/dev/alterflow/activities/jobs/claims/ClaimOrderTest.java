package dev.alterflow.activities.jobs.claims;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.jobs.claims.RandomStatements.Theme;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.ServerFacts;
import dev.alterflow.activities.mysql.SessionSettings;
import dev.alterflow.activities.mysql.TargetSession;
import dev.alterflow.activities.mysql.sql.SchemaContents;
import dev.alterflow.activities.mysql.sql.Script;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.activities.testing.MySqlServer;
import dev.alterflow.api.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Any order that the claims allow must give the errors and the schemas of id order. */
class ClaimOrderTest {
  private static final int SEEDS = Integer.getInteger("claims.seeds", 8);
  private static final List<Theme> THEMES = List.of(Theme.values());
  private static final int JOBS = 120;
  private static final int MAX_UNFINISHED = 25;
  private static final SessionSettings SESSION =
      new SessionSettings("STRICT_TRANS_TABLES", SessionSettings.UTC, true, null, null);

  private final MySqlServer server = MySqlServer.shared();

  private record Waiting(int id, Statement statement, Claimed claimed) {
    boolean conflictsWith(Waiting other) {
      return claimed.claims().stream()
          .anyMatch(claim -> other.claimed.claims().stream().anyMatch(claim::conflictsWith));
    }
  }

  @Test
  void endsAsInIdOrder() {
    try (TargetSession session = server.session()) {
      for (int seed = 0; seed < SEEDS; seed++) {
        List<Statement> submitted = new ArrayList<>();
        Map<Integer, String> outcomes = runOutOfOrder(session, seed, submitted);
        List<String> definitions = takeDefinitions(session);
        assertThat(List.copyOf(outcomes.keySet()))
            .as("some job overtook another")
            .isNotEqualTo(outcomes.keySet().stream().sorted().toList());
        for (int id : new TreeSet<>(outcomes.keySet())) {
          assertThat(outcomes.get(id))
              .as("seed %d, job %d", seed, id)
              .isEqualTo(run(session, submitted.get(id)));
        }
        assertThat(definitions).as("seed %d", seed).isEqualTo(takeDefinitions(session));
      }
    }
  }

  /** Submits, runs and cancels at random, and returns the outcomes in the order of running. */
  private Map<Integer, String> runOutOfOrder(
      TargetSession session, int seed, List<Statement> submitted) {
    Random random = new Random(seed);
    RandomStatements statements = new RandomStatements(random, THEMES.get(seed % THEMES.size()));
    Map<Integer, String> outcomes = new LinkedHashMap<>();
    List<Waiting> unfinished = new ArrayList<>();
    submit(session, RandomStatements.start(), submitted, unfinished);
    while (submitted.size() < JOBS || !unfinished.isEmpty()) {
      if (submitted.size() < JOBS && random.nextInt(MAX_UNFINISHED) >= unfinished.size()) {
        String second = random.nextBoolean() ? statements.next() : "";
        submit(session, statements.next() + second, submitted, unfinished);
      } else if (random.nextInt(20) == 0 && submitted.size() > MAX_UNFINISHED) {
        unfinished.remove(unfinished.size() - 1 - random.nextInt((unfinished.size() + 1) / 2));
      } else {
        Waiting job = unfinished.remove(newestFree(unfinished));
        outcomes.put(job.id(), run(session, job.statement()));
      }
    }
    return outcomes;
  }

  private void submit(
      TargetSession session, String text, List<Statement> submitted, List<Waiting> unfinished) {
    ServerFacts facts = ServerFacts.read(session);
    List<Statement> script = Script.read(text, null, SESSION, facts.version());
    String stored =
        Json.write(unfinished.stream().flatMap(job -> job.claimed().ties().stream()).toList());
    List<Claimed> claimed =
        ClaimRules.claim(
            script, Json.readList(stored, Dependency.class), session, facts.foldsNames());
    for (int i = 0; i < script.size(); i++) {
      unfinished.add(new Waiting(submitted.size(), script.get(i), claimed.get(i)));
      submitted.add(script.get(i));
    }
  }

  /** The newest overtakes the most. */
  private static int newestFree(List<Waiting> unfinished) {
    return IntStream.range(0, unfinished.size())
        .filter(i -> unfinished.subList(0, i).stream().noneMatch(unfinished.get(i)::conflictsWith))
        .max()
        .orElseThrow();
  }

  private static String run(TargetSession session, Statement statement) {
    try {
      session.executeAs(statement.session(), statement.database(), statement.sql());
      return statement.sql() + " -> done";
    } catch (MySqlException e) {
      return statement.sql() + " -> " + e.errno();
    }
  }

  private static List<String> takeDefinitions(TargetSession session) {
    List<String> definitions = new ArrayList<>();
    session.execute("USE util");
    RandomStatements.SCHEMAS.forEach(
        schema -> definitions.addAll(SchemaContents.of(session, schema)));
    session.execute("SET foreign_key_checks = 0");
    RandomStatements.SCHEMAS.forEach(
        schema -> session.execute("DROP DATABASE IF EXISTS " + schema));
    return definitions;
  }
}
