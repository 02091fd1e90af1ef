#!/bin/sh
# Readies Temporal: 'schema' before its server starts, 'namespace' after. Both can be run again.
set -eu

migrate() {
  tool="temporal-sql-tool --plugin mysql8 --ep mysql -p 3306 -u temporal --db $1"
  $tool setup-schema -v 0.0
  $tool update-schema -d "/etc/temporal/schema/mysql/v8/$2/versioned"
}

case $1 in
  schema)
    migrate temporal temporal
    migrate temporal_visibility visibility
    ;;
  namespace)
    # The server opens its port some seconds before it takes requests.
    for _ in $(seq 60); do
      temporal operator namespace describe --namespace default && exit 0
      temporal operator namespace create --namespace default --retention 168h || sleep 2
    done
    echo "Temporal did not come up. See: docker compose logs temporal" >&2
    exit 1
    ;;
esac
