package dev.alterflow.server.gateway.protocol;

/** The numbers of MySQL's client/server protocol, under the names that its manual gives them. */
public final class Protocol {
  public static final int OK = 0x00;
  public static final int AUTH_MORE_DATA = 0x01;
  public static final int LOCAL_INFILE = 0xFB;
  public static final int EOF = 0xFE;
  public static final int AUTH_SWITCH = 0xFE;
  public static final int ERR = 0xFF;

  public static final int COM_QUIT = 0x01;
  public static final int COM_INIT_DB = 0x02;
  public static final int COM_QUERY = 0x03;
  public static final int COM_FIELD_LIST = 0x04;
  public static final int COM_REFRESH = 0x07;
  public static final int COM_STATISTICS = 0x09;
  public static final int COM_PROCESS_INFO = 0x0A;
  public static final int COM_PROCESS_KILL = 0x0C;
  public static final int COM_DEBUG = 0x0D;
  public static final int COM_PING = 0x0E;
  public static final int COM_CHANGE_USER = 0x11;
  public static final int COM_STMT_PREPARE = 0x16;
  public static final int COM_STMT_EXECUTE = 0x17;
  public static final int COM_STMT_SEND_LONG_DATA = 0x18;
  public static final int COM_STMT_CLOSE = 0x19;
  public static final int COM_STMT_RESET = 0x1A;
  public static final int COM_SET_OPTION = 0x1B;
  public static final int COM_STMT_FETCH = 0x1C;
  public static final int COM_RESET_CONNECTION = 0x1F;

  public static final int MYSQL_OPTION_MULTI_STATEMENTS_ON = 0;
  public static final int MYSQL_OPTION_MULTI_STATEMENTS_OFF = 1;

  public static final int SERVER_MORE_RESULTS_EXISTS = 0x08;
  public static final int SERVER_STATUS_CURSOR_EXISTS = 0x40;

  public static final int CLIENT_CONNECT_WITH_DB = 1 << 3;
  public static final int CLIENT_COMPRESS = 1 << 5;
  public static final int CLIENT_PROTOCOL_41 = 1 << 9;
  public static final int CLIENT_SSL = 1 << 11;
  public static final int CLIENT_SECURE_CONNECTION = 1 << 15;
  public static final int CLIENT_MULTI_STATEMENTS = 1 << 16;
  public static final int CLIENT_PLUGIN_AUTH = 1 << 19;
  public static final int CLIENT_PLUGIN_AUTH_LENENC_CLIENT_DATA = 1 << 21;
  public static final int CLIENT_CAN_HANDLE_EXPIRED_PASSWORDS = 1 << 22;
  public static final int CLIENT_DEPRECATE_EOF = 1 << 24;

  /**
   * The capabilities that the gateway carries. Those above CLIENT_DEPRECATE_EOF change the layout
   * of packets: optional metadata, zstd, query attributes and further factors of authentication. A
   * session with an expired password could not tell us its account.
   */
  public static final int CARRIED =
      (2 * CLIENT_DEPRECATE_EOF - 1) & ~CLIENT_COMPRESS & ~CLIENT_CAN_HANDLE_EXPIRED_PASSWORDS;

  private Protocol() {}
}
