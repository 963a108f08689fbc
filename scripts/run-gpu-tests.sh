#!/usr/bin/env bash
# Runs the hardware tests that `make dist-gpu-tests` packs beside this script.
set -u
cd "$(dirname "$0")" || exit
failed=0
export WARPFIT_BUILD=$PWD
shopt -s nullglob
for program in ./*_test; do "$program" || failed=1; done
for script in ./*_test.py; do python3 -B "$script" || failed=1; done
exit "$failed"
