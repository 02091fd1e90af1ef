package dev.alterflow.server.bench;

import static dev.alterflow.server.bench.Rig.report;
import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.api.AlterflowClient;
import dev.alterflow.api.CutOverMode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobFilter;
import dev.alterflow.api.JobOptions;
import dev.alterflow.api.JobState;
import dev.alterflow.server.testing.Stack;
import java.util.List;
import java.util.stream.IntStream;

/** What a job costs, and whether that grows with the queue or the history. */
record JobMeasures(Rig rig) {
  private static final JobOptions TOGETHER = JobOptions.builder().inOrder(false).build();
  private static final int RUNS = 41;

  void jobs() {
    String database = warmUp();
    double plain =
        Rig.seconds(() -> rig.sql(database, creates("plain", 500).toArray(String[]::new)));
    double batch =
        Rig.seconds(() -> rig.run(database, String.join(";", creates("batch", 500)), TOGETHER));
    double one = oneJob(database, "one");
    report(
        "500 CREATE TABLEs: %.1f s against %.1f s, %.1fx the time. One: %.0f ms, %.1fx",
        batch, plain, batch / plain, one * 1000, one / plain * 500);
  }

  /** The waiting jobs stand behind a copy that is held for its cut-over. */
  void queue() {
    String database = warmUp();
    rig.sql(database, "CREATE TABLE held (id INT PRIMARY KEY)");
    List<Job> script =
        rig.submit(
            database,
            "ALTER TABLE held FORCE;" + "ALTER TABLE held FORCE;".repeat(100),
            JobOptions.builder().cutOver(CutOverMode.MANUAL).build());
    double few = oneJob(database, "few");
    List<Job> more = rig.submit(database, "ALTER TABLE held FORCE;".repeat(9900), JobOptions.NONE);
    double many = oneJob(database, "many");
    report(
        "A job with 10,000 waiting: %.0f ms against %.0f ms with 100, %.2fx the time",
        many * 1000, few * 1000, many / few);

    for (List<Job> jobs : List.of(more, script)) {
      rig.client().act(jobs.get(0).id(), JobAction.CANCEL);
      assertThat(rig.client().await(jobs.get(0).id(), AlterflowClient.MAX_WAIT).state())
          .isNotEqualTo(JobState.DONE);
    }
  }

  /** The history is made of copies of one real job's rows. */
  void history() {
    Job model =
        rig.run(rig.mysql().newDatabase(), "CREATE TABLE t (id INT)", JobOptions.NONE).get(0);
    repeatInHistory(model, 0, 1000);
    listings();
    double few = listings();
    for (int done = 1000; done < 1_000_000; done += 99_900) {
      repeatInHistory(model, done, 99_900);
    }
    double many = listings();
    report(
        "Four listings with 1 million in history: %.0f ms against %.0f ms with 1,000, %.2fx the time",
        many * 1000, few * 1000, many / few);
  }

  private double listings() {
    List<JobFilter> filters =
        List.of(
            JobFilter.ALL,
            new JobFilter(Stack.TARGET, null, null, JobState.DONE, null, null, 100),
            new JobFilter(null, null, null, JobState.FAILED, null, null, 100),
            new JobFilter(null, null, "t", null, null, null, 100));
    return Rig.medianSeconds(RUNS, n -> filters.forEach(rig.client()::jobs));
  }

  private void repeatInHistory(Job model, int done, int count) {
    for (String table : List.of("ddl_statement", "ddl_object", "ddl_history")) {
      rig.sql(
          rig.metadataSchema(),
          "SET sql_log_bin = 0",
          "CREATE TEMPORARY TABLE more SELECT t.*, n FROM %s t, util.seq WHERE job_id = %d AND n <= %d"
              .formatted(table, model.id(), count),
          "UPDATE more SET job_id = job_id + n + " + done,
          "ALTER TABLE more DROP n",
          "INSERT INTO " + table + " SELECT * FROM more");
    }
  }

  private String warmUp() {
    String database = rig.mysql().newDatabase();
    rig.run(database, String.join(";", creates("warm", 200)), TOGETHER);
    return database;
  }

  private double oneJob(String database, String prefix) {
    List<String> statements = creates(prefix, RUNS);
    return Rig.medianSeconds(RUNS, n -> rig.run(database, statements.get(n), JobOptions.NONE));
  }

  private static List<String> creates(String prefix, int count) {
    return IntStream.range(0, count)
        .mapToObj(n -> "CREATE TABLE " + prefix + n + " (id INT PRIMARY KEY, v TEXT)")
        .toList();
  }
}
