# shellcheck shell=bash
# Servers that outlive this script. Each has NAME.pid and NAME.log in the state folder.
: "${state:?}"

# A process id alone may be another program's by now; ours all have the state folder in their
# command line.
running() {
  local pid arguments
  [[ -f $state/$1.pid ]] || return 1
  pid=$(<"$state/$1.pid")
  if [[ -d /proc/self ]]; then
    arguments=$(tr '\0' ' ' 2>/dev/null <"/proc/$pid/cmdline") || return 1
  else
    arguments=$(ps -ww -o args= -p "$pid") || return 1
  fi
  [[ $arguments == *"$state/"* ]]
}

listens() { (: <>"/dev/tcp/127.0.0.1/$1") 2>/dev/null; }

# launch NAME COMMAND...: its own process group keeps Ctrl-C in this terminal from the server.
launch() {
  local name=$1
  shift
  (
    set -m
    nohup "$@" </dev/null >"$state/$name.log" 2>&1 &
    echo $! >"$state/$name.pid"
  )
}

# await NAME PROBE...: three minutes cover MySQL's crash recovery on a slow machine.
await() {
  local name=$1 deadline=$((SECONDS + 180))
  shift
  until "$@" >/dev/null 2>&1; do
    sleep 0.3
    if ! running "$name" || ((SECONDS > deadline)); then
      tail -n 15 "$state/$name.log" >&2
      fail "$name did not start. Its log is $state/$name.log; ./dev down stops the other servers."
    fi
  done
}

# stop NAME: a minute lets MySQL flush its buffer pool. All three survive SIGKILL.
stop() {
  local name=$1 deadline=$((SECONDS + 60))
  if running "$name"; then
    say "Stopping $name"
    kill "$(<"$state/$name.pid")"
    while running "$name" && ((SECONDS < deadline)); do sleep 0.2; done
    if running "$name"; then kill -KILL "$(<"$state/$name.pid")"; fi
  fi
  rm -f "$state/$name.pid"
}
