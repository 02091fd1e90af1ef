package dev.alterflow.activities.mysql;

import java.util.Properties;

/** Where a MySQL server is, as a JDBC URL, and the account to use there. */
public record Login(String url, String user, String password) {
  /** The URL without its parameters or user part, which may hold secrets. */
  public String address() {
    return url.replaceFirst("[?].*", "")
        .replaceFirst("//.*@", "//")
        .replaceAll("(?i)(password\\d?=)[^,)]*", "$1...");
  }

  /** The driver's settings for every connection. Parameters of the URL do not override them. */
  public Properties driverProperties() {
    Properties properties = new Properties();
    properties.setProperty("user", user);
    properties.setProperty("password", password);
    properties.setProperty("characterEncoding", "UTF-8");
    // A connection that came back by itself would have lost the lock that fences it.
    properties.setProperty("autoReconnect", "false");
    properties.setProperty("allowMultiQueries", "false");
    // Otherwise the driver makes the session strict and turns warnings into exceptions.
    properties.setProperty("jdbcCompliantTruncation", "false");
    // Otherwise the driver asks the server whether the session is read-only before each write.
    properties.setProperty("useLocalSessionState", "true");
    properties.setProperty("connectTimeout", "3000");
    // A server that has frozen must not hold a worker for long. Slow statements lift this.
    properties.setProperty("socketTimeout", Long.toString(TargetSession.TIMEOUT.toMillis()));
    properties.setProperty("connectionAttributes", "program_name:alterflow");
    return properties;
  }

  @Override
  public String toString() {
    return user + " at " + address();
  }
}
