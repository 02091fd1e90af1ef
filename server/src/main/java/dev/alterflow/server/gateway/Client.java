package dev.alterflow.server.gateway;

import com.google.common.base.Ascii;
import dev.alterflow.server.gateway.protocol.Leg;
import dev.alterflow.server.gateway.protocol.Relay;
import dev.alterflow.server.gateway.protocol.TargetConnection;

/**
 * A client that is signed in, with both legs of its connection.
 *
 * @param account as CURRENT_USER() shows it
 * @param serverVersion as in version comments
 */
record Client(Leg leg, TargetConnection target, Relay relay, String account, int serverVersion) {
  /** The length of a job's submittedBy. */
  private static final int MAX_ACTOR_LENGTH = 128;

  /** The name under which its jobs are recorded. */
  String actor() {
    return Ascii.truncate("gateway:" + account, MAX_ACTOR_LENGTH, "...");
  }
}
