# shellcheck shell=bash
# The test suite and the soak. The tests start and stop their own servers.
: "${root:?}"

provide_test_servers() {
  require_build_tools
  provide_mysql
  provide_temporal
  provide_time_zones
}

# Adds up the closing line that Surefire prints for each module.
print_totals() {
  awk -F '[:,] *' '
    /Tests run: [0-9]+, Failures: [0-9]+, Errors: [0-9]+, Skipped: [0-9]+$/ {
      run += $2; failures += $4; errors += $6; skipped += $8
    }
    END {
      printf "Tests run: %d, Failures: %d, Errors: %d, Skipped: %d\n", run, failures, errors, skipped
    }
  ' "$1"
}

run_tests() {
  local log=$root/.dev/test.log status=0 goals
  if [[ ${1:-} == unit ]]; then
    shift
    require_build_tools
    goals=(test -Dgroups=unit -Dtest.compilerLevel=1)
  else
    provide_test_servers
    provide_browser
    provide_django
    provide_knex
    # Error Prone sees only what is compiled, so no class of an earlier build may be left.
    goals=(-Pchecks clean verify)
  fi
  mkdir -p "$root/.dev"
  cd "$root" || exit
  mvn --batch-mode --no-transfer-progress "${goals[@]}" \
    -Dmaven.test.redirectTestOutputToFile "$@" 2>&1 | tee "$log" || status=$?
  print_totals "$log"
  return "$status"
}

run_soak() {
  if (($# > 2)) || ! [[ ${1:-} =~ ^([1-9][0-9]{0,5})([smh])$ ]]; then
    fail "Usage: ./dev soak DURATION [SEED], with a duration such as 90s, 20m or 2h."
  fi
  local seconds=${BASH_REMATCH[1]}
  case ${BASH_REMATCH[2]} in
    m) seconds=$((seconds * 60)) ;;
    h) seconds=$((seconds * 3600)) ;;
  esac
  [[ ${2:-} =~ ^[0-9]{0,18}$ ]] || fail "The seed must be a number of up to 18 digits, not '$2'."
  provide_test_servers
  cd "$root" || exit
  ALTERFLOW_SOAK_SECONDS=$seconds ALTERFLOW_TEST_SEED=${2:-$((RANDOM * 32768 + RANDOM))} \
    mvn --batch-mode --no-transfer-progress test -Dtest=RandomChangesTest
}

run_recording() {
  [[ $# == 1 && $1 =~ ^[A-Za-z0-9][A-Za-z0-9.-]*$ ]] || fail "Usage: ./dev record NAME, such as 0.2.0."
  provide_test_servers
  cd "$root" || exit
  mvn --batch-mode --no-transfer-progress test -Dtest=Recording -Drecording="$1"
}

run_bench() {
  local part parts=(idle load keys flood jobs scale transaction queue history eight children batched rollout)
  parts+=(gateway swap family checksums memory replica)
  for part in "$@"; do
    [[ " ${parts[*]} " == *" $part "* ]] || fail "There is no part '$part'. Choose from: ${parts[*]}."
  done
  (($# == 0)) || parts=("$@")
  provide_test_servers
  { has pt-online-schema-change && has sysbench; } ||
    install_debian_packages percona-toolkit sysbench
  build_jar
  cd "$root" || exit
  mvn --batch-mode --quiet test -Dtest="Bench#$(IFS=+ && echo "${parts[*]}")" \
    -Dalterflow.jar="$root/server/target/alterflow.jar"
}
