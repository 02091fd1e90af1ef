package dev.alterflow.server.gateway;

import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_SPECIFIC_ACCESS_DENIED_ERROR;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.primitives.Longs;
import dev.alterflow.activities.mysql.MySqlException;
import dev.alterflow.activities.mysql.sql.Cursor;
import dev.alterflow.activities.mysql.sql.Dialect;
import dev.alterflow.api.AlterflowException;
import dev.alterflow.api.ErrorCode;
import dev.alterflow.api.Job;
import dev.alterflow.api.JobAction;
import dev.alterflow.api.JobFilter;
import dev.alterflow.api.JobState;
import dev.alterflow.api.NamedObject;
import dev.alterflow.server.gateway.protocol.AnswerForm;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * TiDB's ADMIN statements, for the jobs in those databases that the client's account may change.
 */
final class AdminStatements {
  private static final int DEFAULT_HISTORY = 10;

  /** How far back the history is searched for an account that may see little of it. */
  private static final int MAX_PAGES = 20;

  private static final int MIN_PAGE_SIZE = 100;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss").withZone(ZoneOffset.UTC);

  private final Services services;
  private final Client client;

  /** By database, for the time of one statement: privileges may change before the next. */
  private final Map<String, Boolean> mayChange = new HashMap<>();

  AdminStatements(Services services, Client client) {
    this.services = services;
    this.client = client;
  }

  void run(byte[] text, AnswerForm form) throws IOException, SQLException {
    mayChange.clear();
    Cursor cursor =
        new Cursor(new String(text, ISO_8859_1), Dialect.of(client.serverVersion(), ""));
    client.relay().run(result(cursor).sql().getBytes(US_ASCII), form);
  }

  private ResultQuery result(Cursor cursor) throws SQLException {
    if (cursor.accept("ADMIN", "SHOW", "DDL", "JOBS")) {
      List<Long> count = cursor.atEnd() ? List.of((long) DEFAULT_HISTORY) : numbers(cursor);
      if (count.size() == 1) {
        return show((int) Math.min(count.get(0), JobFilter.MAX_LIMIT));
      }
    }
    for (JobAction action : List.of(JobAction.CANCEL, JobAction.PAUSE, JobAction.RESUME)) {
      if (cursor.accept("ADMIN", action.name(), "DDL", "JOBS")) {
        return act(action, numbers(cursor));
      }
    }
    throw syntaxError();
  }

  /** Lists the unfinished jobs and the latest finished ones, newest first. */
  private ResultQuery show(int history) throws SQLException {
    NavigableMap<Long, Job> shown = new TreeMap<>();
    Long before = null;
    int size = Math.max(history, MIN_PAGE_SIZE);
    // A job that ends between the two searches is found by the second.
    for (JobState state : JobState.values()) {
      if (!state.isFinal()) {
        visible(list(state, null, JobFilter.MAX_LIMIT)).forEach(job -> shown.put(job.id(), job));
      }
    }
    int finished = 0;
    for (int page = 0; page < MAX_PAGES && finished < history; page++) {
      List<Job> jobs = list(null, before, size);
      for (Job job : visible(jobs)) {
        if (!job.state().isFinal() || finished++ < history) {
          shown.put(job.id(), job);
        }
      }
      if (jobs.size() < size) {
        break;
      }
      before = jobs.get(size - 1).id();
    }
    ResultQuery result =
        new ResultQuery(
            List.of("JOB_ID", "ROW_COUNT"),
            List.of(
                "JOB_ID",
                "DB_NAME",
                "TABLE_NAME",
                "JOB_TYPE",
                "SCHEMA_STATE",
                "ROW_COUNT",
                "CREATE_TIME",
                "START_TIME",
                "END_TIME",
                "STATE",
                "COMMENTS"));
    shown.descendingMap().values().forEach(job -> add(job, result));
    return result;
  }

  private static void add(Job job, ResultQuery result) {
    NamedObject object = job.objects().isEmpty() ? null : job.objects().get(0);
    result.add(
        job.id(),
        object == null ? job.database() : object.database(),
        object == null ? null : object.name(),
        job.type(),
        job.schemaState(),
        job.progress() == null ? 0 : job.progress().rowsCopied(),
        time(job.createdAt()),
        time(job.startedAt()),
        time(job.finishedAt()),
        job.state().wireName(),
        comment(job));
  }

  /** Only codes: a message may quote rows, which the right to ALTER does not let one read. */
  private static @Nullable String comment(Job job) {
    if (job.error() != null) {
      return job.error().code();
    }
    return job.waitingFor() != null ? job.waitingFor().code() : job.method();
  }

  /** Acts on none unless the account may act on all. */
  private ResultQuery act(JobAction action, List<Long> ids) throws SQLException {
    for (long id : ids) {
      if (visible(find(id).stream().toList()).isEmpty()) {
        throw new SQLException(
            "Access denied; there is no job "
                + id
                + " in a database on which you have the ALTER privilege",
            "42000",
            ER_SPECIFIC_ACCESS_DENIED_ERROR);
      }
    }
    ResultQuery result = new ResultQuery(List.of("JOB_ID"), List.of("JOB_ID", "RESULT"));
    for (long id : ids) {
      try {
        services.jobs().act(id, action, client.actor());
        result.add(id, "successful");
      } catch (AlterflowException e) {
        result.add(id, "error: " + e.problem().message());
      }
    }
    return result;
  }

  private Optional<Job> find(long id) {
    try {
      return Optional.of(services.jobs().get(id))
          .filter(job -> job.target().equals(services.target()));
    } catch (AlterflowException e) {
      if (e.is(ErrorCode.JOB_NOT_FOUND)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private List<Job> list(@Nullable JobState state, @Nullable Long before, int limit) {
    JobFilter filter = new JobFilter(services.target(), null, null, state, null, before, limit);
    return services.jobs().list(filter, Set.of(services.target()));
  }

  private List<Job> visible(List<Job> jobs) throws SQLException {
    List<Job> visible = new ArrayList<>();
    for (Job job : jobs) {
      List<String> databases =
          job.objects().isEmpty()
              ? Stream.ofNullable(job.database()).toList()
              : job.objects().stream().map(NamedObject::database).toList();
      for (String database : databases) {
        if (!mayChange.containsKey(database)) {
          mayChange.put(database, services.rights().mayChange(client.target(), database));
        }
      }
      if (!databases.isEmpty()
          && databases.stream().allMatch(name -> mayChange.getOrDefault(name, false))) {
        visible.add(job);
      }
    }
    return visible;
  }

  /** Reads a list of numbers that ends the statement. */
  private static List<Long> numbers(Cursor cursor) throws SQLException {
    List<Long> numbers = new ArrayList<>();
    do {
      Long number = Longs.tryParse(cursor.next().text());
      if (number == null || numbers.size() == JobFilter.MAX_LIMIT) {
        throw syntaxError();
      }
      numbers.add(number);
    } while (cursor.accept(","));
    if (!cursor.atEnd()) {
      throw syntaxError();
    }
    return numbers;
  }

  private static @Nullable String time(@Nullable Instant time) {
    return time == null ? null : TIME.format(time);
  }

  private static SQLException syntaxError() {
    return new SQLException(
        "You have an error in your SQL syntax; write ADMIN SHOW DDL JOBS [n],"
            + " or ADMIN CANCEL, PAUSE or RESUME DDL JOBS id [, id]",
        "42000",
        MySqlException.SYNTAX_ERROR);
  }
}
