package dev.alterflow.activities.testing;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The programs on the PATH. */
public final class Programs {
  /** Initialising MySQL, the slowest of them, can take a minute on a loaded machine. */
  private static final Duration TIMEOUT = Duration.ofMinutes(5);

  private Programs() {}

  /** Returns the program's full path. */
  public static String find(String name) {
    return Splitter.on(File.pathSeparator)
        .splitToStream(requireNonNullElse(System.getenv("PATH"), ""))
        .map(folder -> Path.of(folder, name))
        .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path))
        .map(path -> path.toAbsolutePath().toString())
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "Cannot run %s: it is not on the PATH. Run the tests with ./dev test"
                        .formatted(name)));
  }

  /** Runs a command that must succeed and returns its standard output. */
  public static String run(List<String> command) {
    try (Scratch scratch = Scratch.create("run")) {
      Path output = scratch.resolve("output");
      Path errors = scratch.resolve("errors");
      Process process =
          new ProcessBuilder(command)
              .redirectOutput(output.toFile())
              .redirectError(errors.toFile())
              .start();
      try {
        checkState(process.waitFor(TIMEOUT.toSeconds(), TimeUnit.SECONDS), "%s hangs", command);
      } finally {
        process.destroyForcibly();
      }
      checkState(process.exitValue() == 0, "%s failed: %s", command, read(errors));
      return read(output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while running " + command, e);
    }
  }

  static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
