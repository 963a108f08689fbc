#!/usr/bin/env bash
# stage.sh TITLE COMMAND...: prints the title and runs the command, whose output shows only if it fails.
set -u
echo "$1" >&2
output=$("${@:2}" 2>&1) && exit
status=$?
echo "$output" >&2
exit "$status"
