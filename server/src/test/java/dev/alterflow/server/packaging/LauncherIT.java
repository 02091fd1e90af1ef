package dev.alterflow.server.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LauncherIT {
  private static Installation installation;

  @BeforeAll
  static void unpack(@TempDir Path folder) throws IOException {
    installation = new Installation(folder);
  }

  @Test
  void runsThroughLinksAndInTheCheckout() throws Exception {
    String version = "alterflow " + Installation.VERSION + "\n";

    assertThat(installation.succeed("alterflow --version")).isEqualTo(version);
    assertThat(installation.succeed("cd '" + Installation.CHECKOUT + "/bin'; ./alterflow -V"))
        .isEqualTo(version);
  }

  @Test
  void saysWhenJavaIsMissingOrTooOld() throws Exception {
    fakeJava("java8", "1.8.0_392");
    Installation.Result missing = installation.run("JAVA_HOME=nowhere alterflow jobs");
    Installation.Result old = installation.run("JAVA_HOME=java8 alterflow jobs");

    assertThat(List.of(missing.status(), old.status())).containsOnly(2);
    assertThat(missing.output()).contains("Java 17 or later", "'nowhere/bin/java' was not found");
    assertThat(old.output()).contains("Java 17 or later", "is version 8.");
  }

  @Test
  void givesJavaItsOptionsAndANodeTheFullCompiler() throws Exception {
    fakeJava("java21", "21");
    String settings = "JAVA_HOME=java21 JAVA_OPTS='-Xmx1g *' ";

    assertThat(installation.succeed(settings + "alterflow submit 'a  b' ''"))
        .contains("<-XX:TieredStopAtLevel=1>", "<-Xmx1g><*><-jar>")
        .endsWith("with a space/lib/alterflow.jar><submit><a  b><>");
    assertThat(installation.succeed(settings + "alterflow server a.yml"))
        .startsWith("<-XX:+ExitOnOutOfMemoryError><-Xmx1g>");
  }

  @Test
  void completesCommandsAndValuesInBash() throws Exception {
    String script =
        """
        set +e
        source <(alterflow completion)
        for line in 'alterflow cut' 'alterflow submit --strategy n'; do
          COMP_LINE=$line COMP_WORDS=($line) COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
          _complete_alterflow 2>/dev/null
          echo "${COMPREPLY[@]}"
        done
        """;

    assertThat(installation.succeed(script).lines()).containsExactly("cut-over", "native");
  }

  @Test
  void theComposeStacksConfigurationIsValid() throws Exception {
    assertThat(
            installation.succeed(
                "export ALTERFLOW_MYSQL_PASSWORD=a TEMPORAL_UI_URL=http://127.0.0.1:8233"
                    + (" ALTERFLOW_TOKEN=" + "ab".repeat(24))
                    + ("\nalterflow check '"
                        + Installation.CHECKOUT
                        + "/deploy/compose/alterflow.yml'")))
        .contains("valid");
  }

  private static void fakeJava(String home, String version) throws IOException {
    installation.writeProgram(
        home + "/bin/java",
        "[ $1 = -version ] && echo 'openjdk version \""
            + version
            + "\"' >&2 || printf '<%s>' \"$@\"");
  }
}
