#!/usr/bin/env bash
# Usage: review.sh OUT FILE...
# Lints the files, which hold one Intent each, and writes a Markdown plan for each into OUT.
# Every file is planned. The exit status is that of the last one that failed.
set -euo pipefail

out=$1
shift
mkdir -p "$out"

intentctl lint "${@/#/-f}"

status=0
for file in "$@"; do
  intentctl plan -f "$file" -o markdown > "$out/plan-${file//\//_}.md" || status=$?
done
exit "$status"
