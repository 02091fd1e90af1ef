package dev.alterflow.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/** The options that can change while a job is unfinished. One that is null stays as it is. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record JobPatch(
    @Nullable Integer threads,
    @Nullable Integer batchSize,
    @Nullable Long maxRowsPerSecond,
    @Nullable CutOverMode cutOver) {
  /** Returns the patch as options, or refuses a value that is out of range. */
  public JobOptions toOptions() {
    return JobOptions.builder()
        .threads(threads)
        .batchSize(batchSize)
        .maxRowsPerSecond(maxRowsPerSecond)
        .cutOver(cutOver)
        .build();
  }
}
