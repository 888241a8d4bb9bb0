# Runs the steps of .ci/run, which may overlap, and reports on them. Each step's output is printed whole, when it ends.

UNAVAILABLE=77 # The status with which tools/dev.py says that this machine lacks a program that the step needs.
records=$(mktemp -d)
touch "$records/times" "$records/left-out" "$records/failed"
trap 'rm -r "$records"' EXIT

clock() {
  printf '%d:%02d' $(($1 / 60)) $(($1 % 60))
}

# Runs a command and records how it went. The run goes on after a failure, so that one run shows every failure.
step() {
  local began=$SECONDS status=0 log outcome
  log=$(mktemp "$records/log.XXXXXX")
  echo "Starting at $(clock $began): $*"
  "$@" >"$log" 2>&1 </dev/null || status=$?

  if ((status == 0)); then
    outcome=passed
    sed -n 's/^SKIPPED //p' "$log" >>"$records/left-out"
  elif ((status == UNAVAILABLE)) && [[ ! -d ../shared ]]; then
    outcome="left out"
    echo "$*: $(tail -n 1 "$log")" >>"$records/left-out"
  else
    outcome=FAILED
    echo "$*" >>"$records/failed"
  fi

  printf '%-8s %6s  %s\n' "$outcome" "$(clock $((SECONDS - began)))" "$*" | tee -a "$records/times" >>"$log"
  printf '\n===== %s\n' "$*" | cat - "$log"
}

# Runs two functions at once. It uses a pipeline, because a job that is started with & would ignore Ctrl-C.
side_by_side() {
  { "$1" >&3 | "$2"; } 3>&1
}

# Prints each step's time and whatever was left out, and fails if any step did.
finish() {
  printf '\n===== All steps, in %s\n' "$(clock $SECONDS)"
  cat "$records/times"
  if [[ -s $records/left-out ]]; then
    printf '\nLeft out, as there is no ../shared:\n'
    sort -u "$records/left-out"
  fi
  if [[ -s $records/failed ]]; then
    printf '\nFailed:\n'
    cat "$records/failed"
    exit 1
  fi
}
