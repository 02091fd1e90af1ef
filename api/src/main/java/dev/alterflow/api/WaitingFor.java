package dev.alterflow.api;

import java.time.Instant;

/** What holds a job up, such as a lock, a throttle or a free slot. See {@link WaitCode}. */
public record WaitingFor(String code, String message, Instant since) {
  public boolean is(WaitCode other) {
    return code.equals(other.name());
  }
}
