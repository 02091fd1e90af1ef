package dev.alterflow.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.alterflow.activities.mysql.Login;
import dev.alterflow.activities.mysql.TargetSettings;
import dev.alterflow.server.gateway.Gateway;
import dev.alterflow.server.gateway.GatewaySettings;
import dev.alterflow.server.testing.Stack;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GatewayTlsTest {
  @Test
  void showsTheConfiguredCertificateAndRequiresTls(@TempDir Path folder) throws Exception {
    SelfSigned own = SelfSigned.create(folder, "localhost");
    Path trusted = folder.resolve("trusted.p12");
    try (OutputStream file = Files.newOutputStream(trusted)) {
      SelfSigned.trusting(own.certificateFile()).store(file, SelfSigned.PASSWORD.toCharArray());
    }
    Stack stack = Stack.shared();
    Login login = stack.mysql().login();
    GatewayConfiguration.Tls tls =
        new GatewayConfiguration.Tls(
            own.certificateFile().toString(), own.keyFile().toString(), null);
    GatewaySettings settings =
        new GatewayConfiguration(
                0, null, List.of(login.user()), tls, null, io.dropwizard.util.Duration.minutes(3))
            .settings(new Key("gateway"), TargetSettings.withDefaults(Stack.TARGET, login));
    try (Gateway gateway = new Gateway(settings)) {
      gateway.serve(stack.jobs(), stack.node().clientRights());
      String url = "jdbc:mysql://localhost:" + gateway.port() + "/?sslMode=";
      String verifying =
          "VERIFY_IDENTITY&trustCertificateKeyStoreUrl="
              + trusted.toUri()
              + "&trustCertificateKeyStorePassword="
              + SelfSigned.PASSWORD;
      try (Connection client =
          DriverManager.getConnection(url + verifying, login.user(), login.password())) {
        assertThat(client.isValid(0)).isTrue();
      }
      SQLException plain =
          catchThrowableOfType(
              SQLException.class,
              () -> DriverManager.getConnection(url + "DISABLED", login.user(), login.password()));
      assertThat(plain.getErrorCode()).isEqualTo(3159);
    }
  }
}
