# The node of docker-compose.yml. ../alterflow.yml explains the settings.
server:
  applicationConnectors:
    # All of the container's addresses; Compose publishes the port on the host's loopback only.
    - {type: http, bindHost: 0.0.0.0, port: 8080}
  adminConnectors:
    - {type: http, bindHost: 127.0.0.1, port: 8081}

temporal:
  address: "temporal:7233"
  namespace: default
  uiUrl: "${TEMPORAL_UI_URL}"

metadata:
  url: "jdbc:mysql://mysql:3306/alterflow"
  user: alterflow
  password: "${ALTERFLOW_MYSQL_PASSWORD}"

targets:
  main:
    url: "jdbc:mysql://mysql:3306/"
    user: alterflow
    password: "${ALTERFLOW_MYSQL_PASSWORD}"
    gateway:
      port: 3307
      bindHost: 0.0.0.0
      users: [migrator]
      # Encrypts, but proves nothing to a client. Give certFile and keyFile instead before you
      # publish the port beyond the host's loopback.
      tls: {selfSigned: true}

tokens:
  - {name: admin, role: admin, token: "${ALTERFLOW_TOKEN}"}
