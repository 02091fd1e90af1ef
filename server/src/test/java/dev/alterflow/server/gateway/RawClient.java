package dev.alterflow.server.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.mysql.cj.NativeSession;
import com.mysql.cj.jdbc.JdbcConnection;
import dev.alterflow.server.gateway.protocol.Leg;
import dev.alterflow.server.gateway.protocol.TargetConnection;
import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Sends exact bytes on a connection that the driver has signed in. A character is one byte. */
final class RawClient {
  private final TargetConnection connection;

  RawClient(Connection signedIn) throws SQLException, IOException {
    NativeSession session = (NativeSession) signedIn.unwrap(JdbcConnection.class).getSession();
    Socket socket = session.getProtocol().getSocketConnection().getMysqlSocket();
    connection =
        new TargetConnection(new Leg(socket), (int) session.getServerSession().getClientParam());
  }

  /** Sends a query of that many statements, and returns the first value of the last. */
  @Nullable String query(int statements, String bytes) throws IOException, SQLException {
    byte[] value = connection.queryValue(bytes.getBytes(ISO_8859_1));
    for (int done = 1; done < statements; done++) {
      value = connection.readValue();
    }
    return value == null ? null : new String(value, ISO_8859_1);
  }

  void allowMultiStatements(boolean allowed) throws IOException, SQLException {
    connection.allowMultiStatements(allowed);
  }

  /** Sends a command that is answered with OK. */
  void command(int command, String bytes) throws IOException, SQLException {
    connection.send(command, bytes.getBytes(ISO_8859_1));
    connection.readValue();
  }
}
