#!/usr/bin/env bash
# Usage: review.sh OUT FILE...
# Lints the files, which hold one Intent each, and writes a Markdown plan for each into OUT.
# Lint's errors go to OUT/lint.md. Every file is planned. The exit status is the last failure's.
set -euo pipefail

out=$1
shift
mkdir -p "$out"

status=0
findings=$(intentctl lint "${@/#/-f}" 2>&1) || status=$?
printf '%s\n' "$findings"
rm -f "$out/lint.md"
if [ "$status" -ne 0 ]; then
  # Indented, so that Markdown shows it as it is.
  { printf '### Intent lint: failed\n\n'; sed 's/^/    /' <<< "$findings"; } > "$out/lint.md"
fi

for file in "$@"; do
  planned=0
  intentctl plan -f "$file" -o markdown > "$out/plan-${file//\//_}.md" || planned=$?
  # 5: it awaits a bundle or a proposal, which is legal. Its plan says so.
  if [ "$planned" -ne 0 ] && [ "$planned" -ne 5 ]; then status=$planned; fi
done
exit "$status"
