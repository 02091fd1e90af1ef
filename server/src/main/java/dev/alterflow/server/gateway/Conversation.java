package dev.alterflow.server.gateway;

import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_UNKNOWN_COM_ERROR;
import static dev.alterflow.server.gateway.protocol.Protocol.COM_CHANGE_USER;
import static dev.alterflow.server.gateway.protocol.Protocol.COM_DEBUG;
import static dev.alterflow.server.gateway.protocol.Protocol.COM_FIELD_LIST;
import static dev.alterflow.server.gateway.protocol.Protocol.COM_INIT_DB;
import static dev.alterflow.server.gateway.protocol.Protocol.COM_PING;
import static dev.alterflow.server.gateway.protocol.Protocol.COM_PROCESS_INFO;
import static dev.alterflow.server.gateway.protocol.Protocol.COM_PROCESS_KILL;
import static dev.alterflow.server.gateway.protocol.Protocol.COM_QUERY;
import static dev.alterflow.server.gateway.protocol.Protocol.COM_QUIT;
import static dev.alterflow.server.gateway.protocol.Protocol.COM_REFRESH;
import static dev.alterflow.server.gateway.protocol.Protocol.COM_RESET_CONNECTION;
import static dev.alterflow.server.gateway.protocol.Protocol.COM_SET_OPTION;
import static dev.alterflow.server.gateway.protocol.Protocol.COM_STATISTICS;
import static dev.alterflow.server.gateway.protocol.Protocol.COM_STMT_CLOSE;
import static dev.alterflow.server.gateway.protocol.Protocol.COM_STMT_EXECUTE;
import static dev.alterflow.server.gateway.protocol.Protocol.COM_STMT_FETCH;
import static dev.alterflow.server.gateway.protocol.Protocol.COM_STMT_PREPARE;
import static dev.alterflow.server.gateway.protocol.Protocol.COM_STMT_RESET;
import static dev.alterflow.server.gateway.protocol.Protocol.COM_STMT_SEND_LONG_DATA;
import static dev.alterflow.server.gateway.protocol.Protocol.MYSQL_OPTION_MULTI_STATEMENTS_OFF;
import static dev.alterflow.server.gateway.protocol.Protocol.MYSQL_OPTION_MULTI_STATEMENTS_ON;

import dev.alterflow.api.AlterflowException;
import dev.alterflow.server.gateway.protocol.AnswerForm;
import dev.alterflow.server.gateway.protocol.ErrorPacket;
import dev.alterflow.server.gateway.protocol.Leg;
import dev.alterflow.server.gateway.protocol.PacketChannel;
import dev.alterflow.server.gateway.protocol.Relay;
import dev.alterflow.server.gateway.protocol.TargetConnection;
import dev.alterflow.server.gateway.signin.SignIn;
import java.io.IOException;
import java.sql.SQLException;

/** Serves the commands of a client that is signed in, one after the other, until it leaves. */
final class Conversation {
  /** Serves the client's current packet, a COM_CHANGE_USER, and returns the new account. */
  interface ChangeUser {
    String run() throws IOException, ErrorPacket;
  }

  private final Services services;
  private final ChangeUser changeUser;
  private final PacketChannel commands;
  private final TargetConnection target;
  private final Relay relay;
  private Client client;
  private Queries queries;
  private boolean multiStatements;

  Conversation(Services services, Leg leg, SignIn.Session session, ChangeUser changeUser) {
    this.services = services;
    this.changeUser = changeUser;
    commands = leg.packets();
    target = session.target();
    relay = new Relay(commands, target);
    client = new Client(leg, target, relay, session.account(), session.serverVersion());
    queries = new Queries(services, client);
    multiStatements = session.multiStatements();
  }

  /**
   * Returns when the client quits.
   *
   * @throws ErrorPacket if a change of user is refused. The target may have made the change all the
   *     same, so the connection must end
   */
  void run() throws IOException, ErrorPacket {
    for (int command = commands.next(); command != COM_QUIT; command = commands.next()) {
      if (command == COM_CHANGE_USER) {
        client = new Client(client.leg(), target, relay, changeUser.run(), client.serverVersion());
        queries = new Queries(services, client);
        continue;
      }
      try {
        serve(command);
      } catch (SQLException e) {
        Errors.packet(e, target).writeTo(commands);
      } catch (AlterflowException e) {
        Errors.packet(Errors.refusal(e.problem()), target).writeTo(commands);
      }
    }
    relay.command();
    target.leg().packets().flush();
  }

  private void serve(int command) throws IOException, SQLException {
    switch (command) {
      case COM_QUERY -> queries.query(multiStatements);
      case COM_STMT_PREPARE -> queries.prepare();
      case COM_STMT_EXECUTE -> queries.execute();
      case COM_STMT_SEND_LONG_DATA, COM_STMT_CLOSE -> relay.command();
      case COM_STMT_FETCH, COM_FIELD_LIST -> {
        relay.command();
        relay.rows(AnswerForm.TEXT);
      }
      case COM_PROCESS_INFO -> {
        relay.command();
        relay.results(AnswerForm.TEXT);
      }
      case COM_INIT_DB,
          COM_PING,
          COM_STATISTICS,
          COM_STMT_RESET,
          COM_RESET_CONNECTION,
          COM_REFRESH,
          COM_PROCESS_KILL,
          COM_DEBUG -> {
        relay.command();
        relay.onePacket();
      }
      case COM_SET_OPTION -> setOption();
      default -> {
        commands.skip();
        throw unknownCommand();
      }
    }
  }

  private void setOption() throws IOException, SQLException {
    long option = commands.head().skip(1).fixed(2);
    commands.skip();
    if (option != MYSQL_OPTION_MULTI_STATEMENTS_ON && option != MYSQL_OPTION_MULTI_STATEMENTS_OFF) {
      throw unknownCommand();
    }
    multiStatements = option == MYSQL_OPTION_MULTI_STATEMENTS_ON;
    target.sendMultiStatements(multiStatements);
    relay.onePacket();
  }

  private static SQLException unknownCommand() {
    return ErrorPacket.of(
        ER_UNKNOWN_COM_ERROR,
        "08S01",
        "Unknown command. For replication or cloning, connect to MySQL itself");
  }
}
