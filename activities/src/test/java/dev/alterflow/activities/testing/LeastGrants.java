package dev.alterflow.activities.testing;

/** All that Alterflow's account may do in the tests, so that a need for more fails a test. */
public final class LeastGrants {
  /** Granted on {@code *.*}. */
  public static final String PRIVILEGES =
      "SELECT, INSERT, UPDATE, DELETE, CREATE, DROP, ALTER, INDEX, REFERENCES, LOCK TABLES,"
          + " CREATE TEMPORARY TABLES, CREATE VIEW, SHOW VIEW, TRIGGER, EVENT, CREATE ROUTINE,"
          + " ALTER ROUTINE, EXECUTE, PROCESS, REPLICATION SLAVE, REPLICATION CLIENT,"
          + " XA_RECOVER_ADMIN";

  private LeastGrants() {}
}
