# shellcheck shell=bash
# MySQL, Temporal and one node, on loopback.
: "${root:?}" "${state:?}"

# choose_port SERVER VARIABLE DEFAULT: a running server keeps the port that it was given.
choose_port() {
  local server=$1 variable=$2
  local port=${!variable:-$3}
  if running "$server" && [[ -f $state/$variable ]]; then return; fi
  if ! [[ $port =~ ^[1-9][0-9]{0,4}$ ]] || ((port > 65535)); then
    fail "$variable must be a port number, not '$port'."
  fi
  if listens "$port"; then
    fail "Port $port, for $server, is taken. Free it, or set $variable to another port."
  fi
  echo "$port" >"$state/$variable"
}

port() { cat "$state/DEV_$1_PORT"; }

sql() { mysql --defaults-file="$state/client.cnf" "$@"; }

alterflow() {
  ALTERFLOW_URL=http://127.0.0.1:$(port NODE) \
    java -XX:TieredStopAtLevel=1 -jar "$state/alterflow.jar" "$@"
}

build_jar() {
  local jar=$root/server/target/alterflow.jar
  if [[ -f $jar && -z $(find "$root"/pom.xml "$root"/*/{pom.xml,src/main} -newer "$jar") ]]; then
    return
  fi
  say "Building $jar"
  (cd "$root" && mvn --batch-mode --quiet -DskipTests package >&2) || fail "The build failed."
}

# Other users of this machine can reach the port, so even root gets a password.
write_accounts() {
  [[ -s $state/password ]] || od -An -N16 -tx1 /dev/urandom | tr -d ' \n' >"$state/password"
  cat >"$state/accounts.sql" <<SQL
ALTER USER root@localhost IDENTIFIED BY '$(<"$state/password")';
CREATE USER IF NOT EXISTS alterflow@'%' IDENTIFIED BY '$(<"$state/password")';
GRANT ALL ON *.* TO alterflow@'%';
CREATE DATABASE IF NOT EXISTS alterflow;
CREATE USER IF NOT EXISTS migrator@'%' IDENTIFIED BY '$(<"$state/password")';
GRANT ALL ON *.* TO migrator@'%';
SQL
  cat >"$state/client.cnf" <<CNF
[client]
host=127.0.0.1
port=$(port MYSQL)
user=root
password=$(<"$state/password")
default-character-set=utf8mb4
CNF
}

start_mysql() {
  # The socket is named from the data directory, as its full path may be too long for one.
  local command=(
    mysqld --no-defaults --user="$(id -un)" --bind-address=127.0.0.1 --port="$(port MYSQL)"
    --socket=mysql.sock --loose-mysqlx=OFF --max-connections=500
    --character-set-server=utf8mb4 --collation-server=utf8mb4_0900_ai_ci
    --innodb-buffer-pool-size=512M --loose-innodb-redo-log-capacity=256M
  )
  say "Starting MySQL"
  write_accounts
  if [[ ! -d $state/mysql ]]; then
    # Made under another name, so that an interrupted start leaves no half-made data directory.
    rm -rf "$state/mysql.new"
    "${command[@]}" --datadir="$state/mysql.new" --initialize-insecure >"$state/mysql.log" 2>&1 ||
      fail "MySQL could not make its data directory: $(tail -n 5 "$state/mysql.log")"
    mv "$state/mysql.new" "$state/mysql"
  fi
  launch mysql "${command[@]}" --datadir="$state/mysql" --init-file="$state/accounts.sql"
}

start_temporal() {
  say "Starting Temporal"
  # Without the pragmas and the two settings, a small job takes six times as long.
  launch temporal temporal server start-dev --ip 127.0.0.1 \
    --port "$(port TEMPORAL)" --ui-port "$(port TEMPORAL_UI)" --db-filename "$state/temporal.db" \
    --sqlite-pragma journal_mode=wal --sqlite-pragma synchronous=normal \
    --dynamic-config-value system.enableActivityEagerExecution=true \
    --dynamic-config-value history.transferProcessorMaxPollRPS=1000
}

start_node() {
  local url
  url=jdbc:mysql://127.0.0.1:$(port MYSQL)/
  say "Starting Alterflow"
  cat >"$state/alterflow.yml" <<YAML
server:
  applicationConnectors: [{type: http, bindHost: 127.0.0.1, port: $(port NODE)}]
  adminConnectors: [{type: http, bindHost: 127.0.0.1, port: $(port ADMIN)}]
temporal:
  address: "127.0.0.1:$(port TEMPORAL)"
  namespace: default
  uiUrl: "http://127.0.0.1:$(port TEMPORAL_UI)"
metadata: {url: "${url}alterflow", user: alterflow, password: "$(<"$state/password")"}
targets:
  main:
    url: "$url"
    user: alterflow
    password: "$(<"$state/password")"
    gateway: {port: $(port GATEWAY), users: [migrator]}
YAML
  # The node runs a copy, as the next build would replace the jar under it.
  cp "$root/server/target/alterflow.jar" "$state/alterflow.jar"
  launch node java -Xmx512m -jar "$state/alterflow.jar" server "$state/alterflow.yml"
}

node_answers() { listens "$(port NODE)" && alterflow target list; }

start_stack() {
  require_build_tools
  provide_mysql
  provide_temporal
  mkdir -p "$state"
  chmod 700 "$state"
  choose_port mysql DEV_MYSQL_PORT 13306
  choose_port temporal DEV_TEMPORAL_PORT 7233
  choose_port temporal DEV_TEMPORAL_UI_PORT 8233
  choose_port node DEV_NODE_PORT 8080
  choose_port node DEV_ADMIN_PORT 8081
  choose_port node DEV_GATEWAY_PORT 13307
  build_jar
  # A running node has the addresses of the other two, which may change as they start.
  if ! { running mysql && running temporal &&
    cmp -s "$root/server/target/alterflow.jar" "$state/alterflow.jar"; }; then
    stop node
  fi
  running temporal || start_temporal
  running mysql || start_mysql
  await mysql sql --execute 'DO 0'
  await temporal temporal operator namespace describe --namespace default \
    --address "127.0.0.1:$(port TEMPORAL)"
  running node || start_node
  await node node_answers
}

stop_stack() {
  stop node
  stop temporal
  stop mysql
}

print_addresses() {
  cat <<TEXT

Dashboard and API  http://127.0.0.1:$(port NODE)/
Temporal's web UI  http://127.0.0.1:$(port TEMPORAL_UI)/
Temporal           127.0.0.1:$(port TEMPORAL)
MySQL              127.0.0.1:$(port MYSQL), as root; the password is in .dev/state/password
Gateway            127.0.0.1:$(port GATEWAY), as migrator, with the same password

Point your migrations at the gateway, and each schema change runs as a job. For example:
  flyway -url=jdbc:mysql://127.0.0.1:$(port GATEWAY)/shop -user=migrator -password=... migrate
docs/frameworks.md has the settings for Liquibase, Django, Knex and Prisma.

./dev gateway          opens a SQL prompt through the gateway
./dev alterflow jobs   runs the command line
./dev mysql            opens a SQL prompt on MySQL itself
./dev down             stops the servers
TEXT
}

run_up() {
  start_stack
  print_addresses
}

run_alterflow() {
  running node || fail "No node is running. Start one with ./dev up."
  alterflow "$@"
}

run_mysql() {
  running mysql || fail "MySQL is not running. Start it with ./dev up."
  provide_mysql
  sql "$@"
}

run_gateway() {
  running node || fail "No node is running. Start one with ./dev up."
  provide_mysql
  sql --port="$(port GATEWAY)" --user=migrator "$@"
}
