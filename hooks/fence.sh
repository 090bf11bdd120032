#!/bin/sh
# Runs before everyone's edits and shell commands, so Node starts only for the plugin's own fixer.
[ -n "$CODE_IMPROVER_CHILD" ] && exit 0
event=$(cat)
case $event in
  *'"agent_id":"'*) agent=$(printf '%s\n' "$event" | sed -n 's/.*"agent_id":"\([A-Za-z0-9_-]*\)".*/\1/p') ;;
  *) exit 0 ;;
esac

# The host still runs the tool calls that follow a reply in the same message, and no guard would see what they change.
cd -P . 2>/dev/null
for folder in "$PWD" "$CLAUDE_PROJECT_DIR"; do
  while :; do
    if [ -f "$folder/.code-improver/.answered/$agent" ]; then
      echo "Your reply has been handed in, so you may change nothing more." >&2
      exit 2
    fi
    case $folder in
      */*) folder=${folder%/*} ;;
      *) break ;;
    esac
  done
done

case $event in
  *'"agent_type":"code-improver:fixer"'*) printf '%s\n' "$event" | node "$CLAUDE_PLUGIN_ROOT/dist/hook.js" ;;
esac
exit 0
