#!/bin/sh
# Runs before everyone's edits and shell commands, and with `asking` before each permission prompt. So Node starts only
# for the agents of our own workflow, and for the skills' `approve` command.
[ -n "$CODE_IMPROVER_CHILD" ] && exit 0
event=$(cat)

hand_over() {
  printf '%s\n' "$event" | node "$CLAUDE_PLUGIN_ROOT/dist/hook.js"
  exit 0
}

case $event in
  *'"agent_id":"'*)
    # The first, which is the host's. A tool's own input may have a key of that name.
    agent=$(printf '%s\n' "$event" | grep -o '"agent_id":"[A-Za-z0-9_-]*' | sed 's/.*"//;q')
    ;;
  *'"tool_name":"Bash"'*cli.js*approve*) hand_over ;;
  *) exit 0 ;;
esac

# The host still runs the tool calls that follow a reply in the same message, and no guard would see what they change.
cd -P . 2>/dev/null
[ "$1" = asking ] || for folder in "$PWD" "$CLAUDE_PROJECT_DIR"; do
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
  *'"agent_type":"code-improver:fixer"'*) hand_over ;;
  *'"transcript_path":"'*) transcript=${event#*'"transcript_path":"'} ;;
  *) exit 0 ;;
esac
for note in "${transcript%%'.jsonl"'*}"/subagents/workflows/*/code-improver.json; do
  for ending in meta.json jsonl; do [ -f "${note%/*}/agent-$agent.$ending" ] && hand_over; done
done
exit 0
