#!/usr/bin/env bash
# usage: compare-builds.sh MODEL NATIVE PORTABLE    Times one extraction on both programs by turns, and compares their best.
set -euo pipefail
model=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for _ in $(seq "${ROUNDS:-3}"); do
  for build in "native:$2" "portable:$3"; do
    "${build#*:}" -m "$model" ner --stats "$work/stats.json" docs/samples >/dev/null 2>"$work/log" || { cat "$work/log" >&2 && exit 1; }
    tr -d ' \n' <"$work/stats.json" | tr '{,}' '\n' | awk -F: -v build="${build%%:*}" '
      /"(prefix|extract)_seconds"/ { seconds += $2 } /"tokens_fed"/ { tokens = $2 } END { print build, tokens / seconds }'
  done
done | awk '
  { printf "%-9s %.1f tokens/s\n", $1, $2; if ($2 > best[$1]) best[$1] = $2 }
  END { if (best["portable"]) printf "The portable build runs at %.1f%% of the speed of the native one.\n", 100 * best["portable"] / best["native"] }'
