package dev.alterflow.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The options that can change while a job is unfinished. One that is null stays as it is.
 *
 * @param reset the names of options that go back to their defaults, such as {@code threads}
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record JobPatch(
    @Nullable Integer threads,
    @Nullable Integer batchSize,
    @Nullable Long maxRowsPerSecond,
    @Nullable CutOverMode cutOver,
    @Nullable Integer maxLockWaitMillis,
    @Nullable String window,
    @Nullable List<String> reset) {
  /** The names that {@code reset} accepts. */
  public static final List<String> OPTIONS =
      List.of("threads", "batchSize", "maxRowsPerSecond", "cutOver", "maxLockWaitMillis", "window");

  public JobPatch {
    if (reset != null && reset.stream().anyMatch(name -> name == null || !OPTIONS.contains(name))) {
      throw new AlterflowException(
          ErrorCode.INVALID_REQUEST, "Only these can be reset: " + String.join(", ", OPTIONS));
    }
    reset = reset == null ? List.of() : List.copyOf(reset);
  }

  /** Changes a copy's speed or its cut-over. */
  public JobPatch(
      @Nullable Integer threads,
      @Nullable Integer batchSize,
      @Nullable Long maxRowsPerSecond,
      @Nullable CutOverMode cutOver) {
    this(threads, batchSize, maxRowsPerSecond, cutOver, null, null, null);
  }

  /** Returns the options that the patch sets, or refuses a value that is out of range. */
  public JobOptions toOptions() {
    return JobOptions.builder()
        .threads(threads)
        .batchSize(batchSize)
        .maxRowsPerSecond(maxRowsPerSecond)
        .cutOver(cutOver)
        .maxLockWaitMillis(maxLockWaitMillis)
        .window(window)
        .build();
  }

  /** Returns a job's options after this patch. An option that is both set and reset is set. */
  public JobOptions applyTo(JobOptions options) {
    JobOptions kept =
        options.toBuilder()
            .threads(resets("threads") ? null : options.threads())
            .batchSize(resets("batchSize") ? null : options.batchSize())
            .maxRowsPerSecond(resets("maxRowsPerSecond") ? null : options.maxRowsPerSecond())
            .cutOver(resets("cutOver") ? null : options.cutOver())
            .maxLockWaitMillis(resets("maxLockWaitMillis") ? null : options.maxLockWaitMillis())
            .window(resets("window") ? null : options.window())
            .build();
    return toOptions().orElse(kept);
  }

  /** Whether the patch sets or resets {@code cutOver}. */
  public boolean changesCutOver() {
    return cutOver != null || resets("cutOver");
  }

  /** Whether the patch sets or resets {@code window}. */
  public boolean changesWindow() {
    return window != null || resets("window");
  }

  private boolean resets(String option) {
    return reset != null && reset.contains(option);
  }
}
