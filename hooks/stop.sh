#!/bin/sh
# The Stop hook runs at the end of every turn, so Node starts only if this conversation has a plan or review under way.
[ -n "$CODE_IMPROVER_CHILD" ] && exit 0

has_marker_above() {
  folder=$1
  while :; do
    if [ -n "$CLAUDE_CODE_SESSION_ID" ]; then
      [ -f "$folder/.code-improver/.conversations/$CLAUDE_CODE_SESSION_ID" ] && return 0
    else
      for marker in "$folder"/.code-improver/.conversations/*; do [ -f "$marker" ] && return 0; done
    fi
    case $folder in
      */*) folder=${folder%/*} ;;
      *) return 1 ;;
    esac
  done
}

cd -P . 2>/dev/null
has_marker_above "$PWD" || has_marker_above "$CLAUDE_PROJECT_DIR" || exit 0
# Whatever goes wrong, the turn may end.
node "${CLAUDE_PLUGIN_ROOT:-${0%/*}/..}/dist/stop-hook.js"
exit 0
