package dev.alterflow.server.node;

import dev.alterflow.api.Leftover;
import dev.alterflow.api.NamedObject;
import dev.alterflow.api.SchedulingMode;
import dev.alterflow.api.SchemaChange;
import dev.alterflow.api.TargetCheck;
import dev.alterflow.api.TargetStatus;
import java.time.Duration;
import java.util.List;

/** What a node can do with targets. Every refusal is an {@link AlterflowException}. */
public interface Targets {
  /** How many unfinished jobs a target has in the queue "general" or "reorg". */
  record Load(String target, String queue, long running, long queued) {}

  List<TargetStatus> list();

  List<TargetCheck> checks(String name);

  TargetStatus setPaused(String name, boolean paused, String actor);

  TargetStatus setMode(String name, SchedulingMode mode, String actor);

  /** Takes the server at the target's address, as it is now, for the target's own. */
  TargetStatus accept(String name, String actor);

  /** Lists the working tables and schemas that no job owns. */
  List<Leftover> leftovers(String name);

  /** Drops these leftovers, and returns them. */
  List<Leftover> dropLeftovers(String name, List<NamedObject> objects, String actor);

  /** Returns up to 1000 changes after that version; blocks up to the limit if there is none. */
  List<SchemaChange> changes(String name, long after, Duration limit);

  /** Returns a row for every target and queue, zeros included. */
  List<Load> load();
}
