#!/usr/bin/env bash
# usage: need.sh TOOL...    Names each missing tool, with how to install it.
set -u
status=0
for tool in "$@"; do
  command -v "$tool" >/dev/null && continue
  case $tool in
    go) hint="install Go 1.26 or later from https://go.dev/dl" ;;
    cc | c++) hint="sudo apt install build-essential" ;;
    python3) hint="sudo apt install python3 python3-venv" ;;
    *) hint="sudo apt install $tool" ;;
  esac
  echo "The build needs '$tool', which is not on the PATH. To get it: $hint" >&2
  status=1
done
exit $status
