package dev.alterflow.server.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.alterflow.activities.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** The built archive, unpacked outside the checkout, with a link to its launcher on the PATH. */
final class Installation {
  static final String VERSION = System.getProperty("alterflow.version");
  static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();

  private final Path folder;
  private final Map<String, String> variables = new HashMap<>();

  record Result(int status, String output) {}

  Installation(Path folder) throws IOException {
    this.folder = folder;
    Path archive = Path.of("target", "alterflow-" + VERSION + ".tar.gz").toAbsolutePath();
    Files.createDirectories(home());
    Programs.run(
        List.of(
            "tar", "-xzf", archive.toString(), "-C", home().toString(), "--strip-components=1"));
    Path links = Files.createDirectory(folder.resolve("links"));
    Path relative = Path.of("..").resolve(home().getFileName()).resolve("bin/alterflow");
    Files.createSymbolicLink(links.resolve("relative"), relative);
    Files.createSymbolicLink(links.resolve("alterflow"), links.resolve("relative"));
    variables.put("PATH", links + ":" + System.getenv("PATH"));
    variables.put("JAVA_HOME", System.getProperty("java.home"));
  }

  Path home() {
    return folder.resolve("with a space");
  }

  void export(String name, String value) {
    variables.put(name, value);
  }

  /** Writes a file below the working directory. */
  Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  void writeProgram(String name, String script) throws IOException {
    assertThat(write(name, "#!/bin/sh\n" + script + "\n").toFile().setExecutable(true)).isTrue();
  }

  /** The command that runs a script with only the exported variables, so in the POSIX locale. */
  List<String> command(String script) throws IOException {
    Path file = Files.createTempFile(folder, "script", ".sh");
    Files.writeString(file, "set -e; cd \"$(dirname \"$0\")\"\n" + script);
    List<String> command = new ArrayList<>(List.of("env", "-i"));
    variables.forEach((name, value) -> command.add(name + "=" + value));
    command.addAll(List.of("bash", file.toString()));
    return command;
  }

  Result run(String script) throws IOException, InterruptedException {
    Path output = Files.createTempFile(folder, "output", ".txt");
    Process process =
        new ProcessBuilder(command(script))
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("whether this ended: " + script).isTrue();
      return new Result(process.exitValue(), Files.readString(output));
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }

  /** Returns the output of a script that must succeed. */
  String succeed(String script) throws IOException, InterruptedException {
    Result result = run(script);
    assertThat(result.status()).as("the status of %s%n%s", script, result.output()).isZero();
    return result.output();
  }

  /** Returns the first code block of a packaged page that holds this text. */
  String example(String page, String text) throws IOException {
    return Pattern.compile("(?s)```\\w*\n(.*?)```")
        .matcher(Files.readString(home().resolve("docs").resolve(page)))
        .results()
        .map(block -> block.group(1))
        .filter(block -> block.contains(text))
        .findFirst()
        .orElseThrow();
  }
}
