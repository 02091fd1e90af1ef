# Alterflow with its own MySQL and Temporal, on this machine's loopback only.
# docs/deployment.md says how to set the secrets.
name: alterflow

x-temporal-tools: &temporal-tools
  image: temporalio/admin-tools:1.30.1
  entrypoint: [/bin/sh, /setup-temporal.sh]
  volumes:
    - ./deploy/compose/setup-temporal.sh:/setup-temporal.sh:ro

services:
  mysql:
    image: mysql:8.4
    restart: unless-stopped
    command:
      - --gtid-mode=ON
      - --enforce-gtid-consistency=ON
      - --innodb-buffer-pool-size=512M
      - --max-connections=500
      # A swap of a table that is being written creates triggers for a few seconds.
      - --log-bin-trust-function-creators=ON
    environment:
      MYSQL_ROOT_PASSWORD: ${MYSQL_ROOT_PASSWORD:?see docs/deployment.md}
      ALTERFLOW_MYSQL_PASSWORD: ${ALTERFLOW_MYSQL_PASSWORD:?see docs/deployment.md}
      TEMPORAL_MYSQL_PASSWORD: ${TEMPORAL_MYSQL_PASSWORD:?see docs/deployment.md}
      MIGRATOR_MYSQL_PASSWORD: ${MIGRATOR_MYSQL_PASSWORD:-}
    ports:
      - 127.0.0.1:${MYSQL_PORT:-3306}:3306
    volumes:
      - mysql:/var/lib/mysql
      - ./deploy/compose/create-accounts.sh:/docker-entrypoint-initdb.d/create-accounts.sh:ro
    healthcheck:
      # Over TCP: while it creates the accounts, the image runs a server on the socket alone.
      test: [CMD, mysqladmin, ping, --host=127.0.0.1, --silent]
      interval: 3s
      retries: 60

  temporal-schema:
    <<: *temporal-tools
    command: [schema]
    environment:
      SQL_PASSWORD: ${TEMPORAL_MYSQL_PASSWORD:?see docs/deployment.md}
    depends_on:
      mysql: {condition: service_healthy}

  temporal:
    image: temporalio/server:1.30.1
    restart: unless-stopped
    environment:
      DB: mysql8
      DB_PORT: "3306"
      MYSQL_SEEDS: mysql
      MYSQL_USER: temporal
      MYSQL_PWD: ${TEMPORAL_MYSQL_PASSWORD:?see docs/deployment.md}
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /etc/temporal/config/dynamicconfig/alterflow.yml
    volumes:
      - ./deploy/compose/temporal.yml:/etc/temporal/config/dynamicconfig/alterflow.yml:ro
    depends_on:
      temporal-schema: {condition: service_completed_successfully}

  temporal-namespace:
    <<: *temporal-tools
    command: [namespace]
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    depends_on:
      temporal: {condition: service_started}

  temporal-ui:
    image: temporalio/ui:2.34.0
    restart: unless-stopped
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    ports:
      - 127.0.0.1:${TEMPORAL_UI_PORT:-8233}:8080
    depends_on:
      temporal-namespace: {condition: service_completed_successfully}

  alterflow:
    build: .
    restart: unless-stopped
    environment:
      ALTERFLOW_MYSQL_PASSWORD: ${ALTERFLOW_MYSQL_PASSWORD:?see docs/deployment.md}
      ALTERFLOW_TOKEN: ${ALTERFLOW_TOKEN:?see docs/deployment.md}
      TEMPORAL_UI_URL: http://127.0.0.1:${TEMPORAL_UI_PORT:-8233}
    ports:
      - 127.0.0.1:${ALTERFLOW_PORT:-8080}:8080
      - 127.0.0.1:${GATEWAY_PORT:-3307}:3307
    volumes:
      - ./deploy/compose/alterflow.yml:/etc/alterflow/alterflow.yml:ro
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # Time to hand the running jobs back to Temporal.
    stop_grace_period: 30s
    healthcheck:
      test: [CMD, alterflow, target, list]
      interval: 30s
      start_period: 60s
    depends_on:
      mysql: {condition: service_healthy}
      temporal-namespace: {condition: service_completed_successfully}

volumes:
  mysql:
