package dev.alterflow.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What holds a job up, such as a lock, a throttle or a free slot. See {@link WaitCode}.
 *
 * @param until when the job's window opens, if it is ready and waits for that
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record WaitingFor(String code, String message, Instant since, @Nullable Instant until) {
  /** A wait of a job that does not wait for a window. */
  public WaitingFor(String code, String message, Instant since) {
    this(code, message, since, null);
  }

  public boolean is(WaitCode other) {
    return code.equals(other.name());
  }
}
