# shellcheck shell=bash
# Changes the schema of a shop while it takes orders, then proves that no write was lost.
: "${root:?}" "${state:?}"

demo=$state/demo

heading() { printf '\n== %s\n' "$*"; }

# Each write is followed by a query that reports it and how long it took. The client sends that
# query only once MySQL has acknowledged the write, and stops at the first error.
generate_writes() {
  local next_id=300001 deadline=$((SECONDS + 1800)) id cents kind statement
  while [[ -e $demo/writing ]] && ((SECONDS < deadline)); do
    id=$(((RANDOM * 32768 + RANDOM) % (next_id - 1) + 1))
    cents=$((RANDOM % 900 + 1))
    case $((RANDOM % 5)) in
      0) kind=delete statement="DELETE FROM orders WHERE id = $id" ;;
      1)
        id=$((next_id++))
        kind=insert statement="INSERT INTO orders (id, customer_id, product_id, total_cents)"
        statement+=" VALUES ($id, 1, 1, $cents)"
        ;;
      *) kind=add statement="UPDATE orders SET total_cents = total_cents + $cents WHERE id = $id" ;;
    esac
    echo "DO SLEEP(0.004); SET @sent = SYSDATE(6); $statement;" \
      "SELECT '$kind', $id, $cents, TIMESTAMPDIFF(MICROSECOND, @sent, SYSDATE(6));"
  done
}

dump_orders() {
  sql --batch --skip-column-names --execute 'SELECT id, total_cents FROM shop.orders ORDER BY id'
}

# Works out, away from MySQL, what the table must hold after the acknowledged writes.
expected_orders() {
  awk -F '\t' '
    NR == FNR { total[$1] = $2; next }
    $1 == "insert" { total[$2] = $3 }
    $1 == "delete" { delete total[$2] }
    $1 == "add" && ($2 in total) { total[$2] += $3 }
    END { for (id in total) printf "%d\t%d\n", id, total[id] }
  ' "$demo/before" "$demo/acknowledged" | sort -n
}

prove_no_write_was_lost() {
  [[ -s $demo/acknowledged ]] || fail "The workload made no write."
  expected_orders >"$demo/expected"
  dump_orders >"$demo/found"
  cmp -s "$demo/expected" "$demo/found" ||
    fail "shop.orders differs from the acknowledged writes: compare $demo/expected and $demo/found."
  sql --table --execute 'SHOW COLUMNS FROM shop.orders'
  awk -F '\t' -v rows="$(wc -l <"$demo/found")" '
    { count[$1]++; if ($4 > longest) longest = $4 }
    END {
      printf "MySQL acknowledged %d inserts, %d updates and %d deletes meanwhile.\n",
        count["insert"], count["add"], count["delete"]
      printf "None failed, and the slowest took %d ms.\n", longest / 1000
      printf "All %d orders have the total that those writes add up to: no write was lost.\n", rows
    }
  ' "$demo/acknowledged"
}

prove_the_trigger_fired_once() {
  local deleted recorded
  deleted=$(($(wc -l <"$demo/before") - $(wc -l <"$demo/found")))
  deleted=$((deleted + $(grep -c '^insert' "$demo/acknowledged" || true)))
  recorded=$(sql --batch --skip-column-names --execute 'SELECT COUNT(*) FROM shop.cancellations')
  ((recorded == deleted)) || fail "$deleted orders were deleted, but the trigger recorded $recorded."
  echo "The trigger fired once for each of the $deleted orders that were deleted."
}

run_demo() {
  start_stack
  mkdir -p "$demo"

  heading "Making the database shop, with 300,000 orders and 100,000 customers"
  alterflow submit -f "$root/scripts/demo-schema.sql" >"$demo/schema.log" 2>&1 ||
    fail "Could not make the tables: $(<"$demo/schema.log")"
  sql shop <"$root/scripts/demo-rows.sql" >/dev/null
  dump_orders >"$demo/before"

  heading "Submitting five changes, while an application writes to orders"
  cat "$root/scripts/demo-changes.sql"
  echo
  touch "$demo/writing"
  trap 'rm -f "$demo/writing"' EXIT
  generate_writes | sql --batch --unbuffered --skip-column-names shop >"$demo/acknowledged" &
  local workload=$!
  alterflow submit -d shop -f "$root/scripts/demo-changes.sql" --no-in-order --threads 4

  heading "Adding a column, filling it and requiring it, while the application goes on"
  cat "$root/scripts/demo-backfill.sql"
  echo
  alterflow submit -d shop -f "$root/scripts/demo-backfill.sql"
  rm "$demo/writing"
  wait "$workload" || fail "One of the application's writes failed."

  heading "Checking orders against the application's own record"
  prove_no_write_was_lost
  prove_the_trigger_fired_once
  print_addresses
}
