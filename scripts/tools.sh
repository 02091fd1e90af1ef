# shellcheck shell=bash
# Finds or installs the programs that the other parts run.
: "${root:?}" "${tools:?}"

has() { command -v "$1" >/dev/null; }

# at_least VERSION LEAST: compares numbers such as 8.0.13.
at_least() {
  [[ -n $1 && $(printf '%s\n' "$1" "$2" | sort -t. -k1,1n -k2,2n -k3,3n | sed -n 1p) == "$2" ]]
}

require_build_tools() {
  has java || fail "Java is not on the PATH. Install a JDK, version 17 or later."
  has mvn || fail "Maven is not on the PATH. Install Maven 3.8 or later."
}

mysql_serves() {
  has mysqld && has mysql && has mysqldump && has mysql_tzinfo_to_sql || return 1
  local banner
  banner=$(mysqld --no-defaults --version 2>/dev/null) || return 1
  [[ $banner != *MariaDB* && $banner =~ Ver\ ([0-9.]+) ]] || return 1
  local version=${BASH_REMATCH[1]}
  [[ -z ${MYSQL_VERSION:-} || $version. == "$MYSQL_VERSION".* ]] && at_least "$version" 8.0.19
}

# Servers before 1.25 drop the summaries that label jobs in Temporal's web UI.
temporal_serves() {
  has temporal && [[ $(temporal --version 2>/dev/null) =~ Server\ ([0-9.]+) ]] &&
    at_least "${BASH_REMATCH[1]}" 1.25
}

# provide CHECK FOLDER WHAT PACKAGE...: makes CHECK hold, if need be from conda-forge.
provide() {
  local check=$1 prefix=$tools/$2 what=$3 installer
  shift 3
  if "$check"; then return; fi
  export PATH=$prefix/bin:$PATH
  if "$check"; then return; fi
  for installer in micromamba mamba conda; do
    has "$installer" || continue
    say "Installing $* into $prefix"
    # An installation that was cut short would make the installer refuse the folder.
    rm -rf "$prefix"
    mkdir -p "$tools"
    "$installer" create --yes --quiet --prefix "$prefix" --override-channels \
      --channel conda-forge "$@" >&2 || fail "$installer could not install $*. Install $what."
    hash -r
    "$check" || fail "What $installer put into $prefix does not run here. Install $what."
    return
  done
  fail "Install $what. Or install micromamba, mamba or conda, and this script fetches $*" \
    "from conda-forge by itself."
}

provide_mysql() {
  local version=${MYSQL_VERSION:-8.4}
  [[ $version =~ ^[0-9]+(\.[0-9]+)*$ ]] || fail "MYSQL_VERSION must look like 8.0.33, not '$version'."
  provide mysql_serves "mysql-$version" \
    "MySQL ${MYSQL_VERSION:-8.0.19 or later}, with mysqld, mysql, mysqldump and mysql_tzinfo_to_sql on the PATH" \
    "mysql-server=$version" "mysql-client=$version"
}

provide_temporal() {
  provide temporal_serves temporal \
    "the Temporal CLI, with server 1.25 or later, as temporal on the PATH" temporalio-cli
}

# install_debian_packages PACKAGE...
install_debian_packages() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  has apt-get || fail "Install $*, which the tests need."
  if ((EUID != 0)); then
    { has sudo && sudo -n true 2>/dev/null; } ||
      fail "The tests need $*. Run: sudo apt-get install $*"
    apt=(sudo "${apt[@]}")
  fi
  say "Installing $*"
  { "${apt[@]}" update && "${apt[@]}" install -y --no-install-recommends "$@"; } >&2 ||
    fail "apt-get could not install $*."
}

provide_time_zones() {
  [[ -f /usr/share/zoneinfo/Europe/Berlin ]] || install_debian_packages tzdata
}

provide_browser() {
  { has chromium && has chromedriver; } || install_debian_packages chromium chromium-driver
}

django_version=6.0.3

# django-admin lies beside the Python that runs it.
django_serves() {
  has django-admin && [[ $(django-admin --version 2>/dev/null) == "$django_version" ]] &&
    "$(dirname "$(command -v django-admin)")/python" -c 'import MySQLdb' 2>/dev/null
}

provide_django() {
  provide django_serves django \
    "Django $django_version and mysqlclient, with django-admin on the PATH" \
    "django=$django_version" mysqlclient=2.2.8
}

npm_serves() { has node && has npm; }

provide_knex() {
  local prefix=$tools/knex packages=$root/scripts/knex
  provide npm_serves nodejs "Node.js, with node and npm on the PATH" nodejs
  # The copy is made last, so that an installation that was cut short is repeated.
  if ! cmp -s "$packages/package-lock.json" "$prefix/installed.json"; then
    say "Installing Knex into $prefix"
    mkdir -p "$prefix"
    cp "$packages"/package{,-lock}.json "$prefix"
    (cd "$prefix" && npm ci --ignore-scripts --no-audit --no-fund --no-update-notifier >&2) ||
      fail "npm could not install Knex."
    cp "$packages/package-lock.json" "$prefix/installed.json"
  fi
  export PATH=$prefix/node_modules/.bin:$PATH NODE_PATH=$prefix/node_modules
}
