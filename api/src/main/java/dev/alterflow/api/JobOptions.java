package dev.alterflow.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/** A job's options. One that is null takes the target's default, or else the built-in one. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record JobOptions(
    @Nullable Strategy strategy,
    @Nullable CutOverMode cutOver,
    @Nullable Boolean replicaSafe,
    @Nullable Integer threads,
    @Nullable Integer batchSize,
    @Nullable Long maxRowsPerSecond,
    @Nullable String sqlMode,
    @Nullable String timeZone,
    @Nullable Boolean inOrder,
    @Nullable OnError onError,
    @Nullable Integer lockTimeoutSeconds,
    @Nullable Integer maxLockWaitMillis,
    @Nullable String window) {
  public static final int MAX_THREADS = 32;
  public static final int MAX_BATCH_SIZE = 1_000_000;

  /** Short enough that a query stalled behind a lock request still ends within half a second. */
  public static final int DEFAULT_MAX_LOCK_WAIT_MILLIS = 250;

  /** The most that {@code maxLockWaitMillis} may be: a minute, for which the table can stall. */
  public static final int MAX_LOCK_WAIT_MILLIS = 60_000;

  public static final JobOptions NONE = builder().build();

  public JobOptions {
    requireRange("threads", threads, 1, MAX_THREADS);
    requireRange("batchSize", batchSize, 1, MAX_BATCH_SIZE);
    requireRange("maxRowsPerSecond", maxRowsPerSecond, 0, 1_000_000_000);
    requireRange("lockTimeoutSeconds", lockTimeoutSeconds, 0, 31_536_000);
    requireRange("maxLockWaitMillis", maxLockWaitMillis, 50, MAX_LOCK_WAIT_MILLIS);
    Window.parse(window);
  }

  /** Returns these options, with those that are not set taken from {@code other}. */
  public JobOptions orElse(JobOptions other) {
    return new JobOptions(
        strategy != null ? strategy : other.strategy,
        cutOver != null ? cutOver : other.cutOver,
        replicaSafe != null ? replicaSafe : other.replicaSafe,
        threads != null ? threads : other.threads,
        batchSize != null ? batchSize : other.batchSize,
        maxRowsPerSecond != null ? maxRowsPerSecond : other.maxRowsPerSecond,
        sqlMode != null ? sqlMode : other.sqlMode,
        timeZone != null ? timeZone : other.timeZone,
        inOrder != null ? inOrder : other.inOrder,
        onError != null ? onError : other.onError,
        lockTimeoutSeconds != null ? lockTimeoutSeconds : other.lockTimeoutSeconds,
        maxLockWaitMillis != null ? maxLockWaitMillis : other.maxLockWaitMillis,
        window != null ? window : other.window);
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Returns a builder that starts with these options. */
  public Builder toBuilder() {
    return builder()
        .strategy(strategy)
        .cutOver(cutOver)
        .replicaSafe(replicaSafe)
        .threads(threads)
        .batchSize(batchSize)
        .maxRowsPerSecond(maxRowsPerSecond)
        .sqlMode(sqlMode)
        .timeZone(timeZone)
        .inOrder(inOrder)
        .onError(onError)
        .lockTimeoutSeconds(lockTimeoutSeconds)
        .maxLockWaitMillis(maxLockWaitMillis)
        .window(window);
  }

  private static void requireRange(String name, @Nullable Number value, long least, long most) {
    if (value != null && (value.longValue() < least || value.longValue() > most)) {
      throw new AlterflowException(
          ErrorCode.INVALID_REQUEST,
          "Option " + name + " must be from " + least + " to " + most + ", not " + value);
    }
  }

  /** Builds options by name, so that a program keeps compiling when one is added. */
  public static final class Builder {
    private @Nullable Strategy strategy;
    private @Nullable CutOverMode cutOver;
    private @Nullable Boolean replicaSafe;
    private @Nullable Integer threads;
    private @Nullable Integer batchSize;
    private @Nullable Long maxRowsPerSecond;
    private @Nullable String sqlMode;
    private @Nullable String timeZone;
    private @Nullable Boolean inOrder;
    private @Nullable OnError onError;
    private @Nullable Integer lockTimeoutSeconds;
    private @Nullable Integer maxLockWaitMillis;
    private @Nullable String window;

    private Builder() {}

    public Builder strategy(@Nullable Strategy value) {
      strategy = value;
      return this;
    }

    public Builder cutOver(@Nullable CutOverMode value) {
      cutOver = value;
      return this;
    }

    public Builder replicaSafe(@Nullable Boolean value) {
      replicaSafe = value;
      return this;
    }

    public Builder threads(@Nullable Integer value) {
      threads = value;
      return this;
    }

    public Builder batchSize(@Nullable Integer value) {
      batchSize = value;
      return this;
    }

    public Builder maxRowsPerSecond(@Nullable Long value) {
      maxRowsPerSecond = value;
      return this;
    }

    public Builder sqlMode(@Nullable String value) {
      sqlMode = value;
      return this;
    }

    public Builder timeZone(@Nullable String value) {
      timeZone = value;
      return this;
    }

    public Builder inOrder(@Nullable Boolean value) {
      inOrder = value;
      return this;
    }

    public Builder onError(@Nullable OnError value) {
      onError = value;
      return this;
    }

    public Builder lockTimeoutSeconds(@Nullable Integer value) {
      lockTimeoutSeconds = value;
      return this;
    }

    public Builder maxLockWaitMillis(@Nullable Integer value) {
      maxLockWaitMillis = value;
      return this;
    }

    /** Sets when the change may take effect, in the form that {@link Window} describes. */
    public Builder window(@Nullable String value) {
      window = value;
      return this;
    }

    public JobOptions build() {
      return new JobOptions(
          strategy,
          cutOver,
          replicaSafe,
          threads,
          batchSize,
          maxRowsPerSecond,
          sqlMode,
          timeZone,
          inOrder,
          onError,
          lockTimeoutSeconds,
          maxLockWaitMillis,
          window);
    }
  }
}
