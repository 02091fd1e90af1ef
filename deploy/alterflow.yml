# A sample configuration of one Alterflow node. Every node of an installation takes the same one.
#
#   export ALTERFLOW_MYSQL_PASSWORD=...                # of the MySQL account below
#   export ALTERFLOW_TOKEN=$(openssl rand -hex 24)     # the command line reads it too
#   bin/alterflow check conf/alterflow.yml
#   bin/alterflow server conf/alterflow.yml
#
# A name in braces behind a dollar sign is read from the environment.

# The API and the dashboard are on the first port, the health checks on the second.
# To serve other machines, change the first bindHost and put TLS in front: tokens are sent as is.
server:
  applicationConnectors:
    - {type: http, bindHost: 127.0.0.1, port: 8080}
  adminConnectors:
    - {type: http, bindHost: 127.0.0.1, port: 8081}

# Temporal remembers where each job is, so that another node can go on with it.
temporal:
  address: "127.0.0.1:7233"
  namespace: default
  # uiUrl: "http://127.0.0.1:8233"   # links each job to its workflow in Temporal's web UI

# The schema for Alterflow's own tables. Create it empty; the node fills and migrates it.
metadata:
  url: "jdbc:mysql://127.0.0.1:3306/alterflow"
  user: alterflow
  password: "${ALTERFLOW_MYSQL_PASSWORD}"

# The MySQL primaries to change. 'alterflow target check main' says what a server still lacks.
targets:
  main:
    url: "jdbc:mysql://127.0.0.1:3306/"
    user: alterflow
    password: "${ALTERFLOW_MYSQL_PASSWORD}"
    # A copy slows down when one of these lags. They take the account above.
    replicas: []
    #  - {name: replica-1, url: "jdbc:mysql://replica-1:3306/"}
    # How many copies and index builds run at once.
    maxReorgJobs: 2
    # A copy waits while the server is past any of these.
    throttle: {maxReplicaLag: 5s, maxThreadsRunning: 50, maxHistoryLength: 1000000}
    # How long a replaced or dropped table is kept for 'alterflow revert'.
    retention: 24h
    # Options for jobs that don't set their own, such as {cutOver: manual, maxLockWaitMillis: 500}.
    defaults: {}

# How many small steps and how many copies this node runs at once; 0 leaves them to other nodes.
workers: {general: 16, reorg: 4}

# A viewer reads; an operator also plans, submits and controls jobs; an admin also purges and
# controls targets. Add 'targets: [main]' to confine a token to those.
tokens:
  - {name: admin, role: admin, token: "${ALTERFLOW_TOKEN}"}

# Addresses that are told when a job or rollout is ready, pauses, fails or is done.
webhooks: []
#  - {url: "${HOOK_URL}", secret: "${HOOK_SECRET}", events: [ready, paused, failed, done]}
