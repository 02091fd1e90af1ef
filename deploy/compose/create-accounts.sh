#!/bin/bash
# The MySQL image runs this once, on an empty data directory.
set -e

literal() {
  printf "'%s'" "$(printf %s "$1" | sed "s/[\\\\']/&&/g")"
}

MYSQL_PWD=$MYSQL_ROOT_PASSWORD mysql --user=root <<SQL
CREATE DATABASE alterflow;
CREATE USER alterflow IDENTIFIED BY $(literal "$ALTERFLOW_MYSQL_PASSWORD");
GRANT SELECT, INSERT, UPDATE, DELETE, CREATE, DROP, ALTER, INDEX, REFERENCES, LOCK TABLES,
  CREATE TEMPORARY TABLES, CREATE VIEW, SHOW VIEW, TRIGGER, EVENT, CREATE ROUTINE,
  ALTER ROUTINE, EXECUTE, PROCESS, REPLICATION SLAVE, REPLICATION CLIENT, XA_RECOVER_ADMIN
  ON *.* TO alterflow;

CREATE DATABASE temporal;
CREATE DATABASE temporal_visibility;
CREATE USER temporal IDENTIFIED BY $(literal "$TEMPORAL_MYSQL_PASSWORD");
GRANT ALL ON temporal.* TO temporal;
GRANT ALL ON temporal_visibility.* TO temporal;
SQL

# The account that may sign in at the gateway. Without a password it is not made.
if [[ -n ${MIGRATOR_MYSQL_PASSWORD:-} ]]; then
  MYSQL_PWD=$MYSQL_ROOT_PASSWORD mysql --user=root <<SQL
CREATE USER migrator IDENTIFIED BY $(literal "$MIGRATOR_MYSQL_PASSWORD");
GRANT ALL ON shop.* TO migrator;
-- Lets jobs create views and triggers with migrator as their definer.
/*!80200 GRANT SET_ANY_DEFINER ON *.* TO alterflow */;
SQL
fi
