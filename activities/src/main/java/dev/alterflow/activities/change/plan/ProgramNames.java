package dev.alterflow.activities.change.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.alterflow.activities.mysql.TableName;
import dev.alterflow.activities.mysql.catalog.StoredPrograms;
import dev.alterflow.activities.mysql.sql.ObjectName;
import dev.alterflow.activities.mysql.sql.Statement;
import dev.alterflow.api.AlterflowException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Follows which triggers, routines and events a script leaves. Their bodies are not tried. */
final class ProgramNames {
  /** MySQL's errors for a name that is taken and for one that is missing. */
  private record Errors(int taken, int missing) {}

  private static final Map<ObjectName.Kind, Errors> ERRORS =
      Map.of(
          ObjectName.Kind.TRIGGER, new Errors(1359, 1360),
          ObjectName.Kind.PROCEDURE, new Errors(1304, 1305),
          ObjectName.Kind.FUNCTION, new Errors(1304, 1305),
          ObjectName.Kind.EVENT, new Errors(1537, 1539));

  private final Sandbox sandbox;
  private final Map<ObjectName, Boolean> changed = new HashMap<>();

  ProgramNames(Sandbox sandbox) {
    this.sandbox = sandbox;
  }

  void apply(Statement statement) {
    ObjectName name = statement.changes().get(0);
    String type = statement.type().name();
    boolean creates = type.startsWith("CREATE");
    if (creates) {
      sandbox.schemas().requireExists(name.schema());
      Sandbox.tables(statement.changes()).forEach(sandbox::requireExists);
    }
    if (exists(name) == creates) {
      if (!statement.ifExists()) {
        throw error(name, creates);
      }
    } else if (name.kind() == ObjectName.Kind.TRIGGER) {
      changeTrigger(statement, name, creates);
    } else {
      changed.put(key(name), false);
      if (!type.startsWith("DROP")) {
        // An event may get a new name.
        changed.put(key(statement.changes().get(statement.changes().size() - 1)), true);
      }
    }
  }

  void droppedSchema(String schema) {
    changed.keySet().removeIf(name -> name.schema().equals(sandbox.schemas().fold(schema)));
  }

  private void changeTrigger(Statement statement, ObjectName name, boolean creates) {
    TableName table =
        creates ? Sandbox.tables(statement.changes()).get(0) : sandbox.tableOf(name).orElseThrow();
    List<String> triggers = new ArrayList<>(sandbox.triggers(table));
    triggers.removeIf(name.name()::equalsIgnoreCase);
    if (creates) {
      triggers.add(name.name());
    }
    sandbox.setTriggers(table, triggers);
  }

  private boolean exists(ObjectName name) {
    if (name.kind() == ObjectName.Kind.TRIGGER) {
      return sandbox.tableOf(name).isPresent();
    }
    Boolean known = changed.get(key(name));
    if (known != null || sandbox.wasDropped(name.schema())) {
      return requireNonNullElse(known, false);
    }
    return StoredPrograms.exists(sandbox.session(), name);
  }

  private ObjectName key(ObjectName name) {
    return new ObjectName(
        name.kind(), sandbox.schemas().fold(name.schema()), name.name().toLowerCase(Locale.ROOT));
  }

  private static AlterflowException error(ObjectName name, boolean taken) {
    Errors errors = requireNonNull(ERRORS.get(name.kind()));
    return ScratchSchemas.mysqlError(
        taken ? errors.taken() : errors.missing(),
        name.kind() + " " + name + (taken ? " already exists" : " does not exist"));
  }
}
