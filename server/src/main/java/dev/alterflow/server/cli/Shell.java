package dev.alterflow.server.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A command's environment, standard streams and terminal.
 *
 * @param screen the present size of the terminal that {@code out} leads to, if it leads to one
 */
record Shell(
    Map<String, String> environment,
    InputStream in,
    OutputStream out,
    OutputStream err,
    Supplier<Optional<Screen>> screen) {
  static Shell ofThisProcess() {
    boolean movesCursor = !System.getenv().getOrDefault("TERM", "dumb").equals("dumb");
    return new Shell(
        System.getenv(),
        System.in,
        new FileOutputStream(FileDescriptor.out),
        new FileOutputStream(FileDescriptor.err),
        () -> movesCursor ? Screen.ofStandardOutput() : Optional.empty());
  }

  boolean showsColour() {
    return variable("NO_COLOR").isEmpty() && screen.get().isPresent();
  }

  /** Returns a variable's value; an empty one counts as unset, as CI systems export those. */
  Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).map(String::strip).filter(v -> !v.isEmpty());
  }
}
