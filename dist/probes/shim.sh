#!/bin/sh
# Stands on the PATH under the name of the program that it hands over to.
name=${0##*/}

# Leaving the PATH first keeps a version manager's own shim from finding this one again.
rest=":$PATH:"
while case $rest in *":${0%/*}:"*) true ;; *) false ;; esac; do
  rest="${rest%%":${0%/*}:"*}:${rest#*":${0%/*}:"}"
done
rest=${rest#:}
PATH=${rest%:}

[ -n "$CODE_IMPROVER_OBSERVER" ] || exec "$name" "$@"

# A script may have overwritten the variable that a probe comes in by.
case $name in
go | cargo)
  for word; do
    case $word in test | t) exec /bin/sh "$CODE_IMPROVER_PROBES/plain-node.sh" "$CODE_IMPROVER_NODE" "$CODE_IMPROVER_PROBES/$name.cjs" "$@" ;; esac
  done
  ;;
node)
  case $NODE_OPTIONS in
  *"$CODE_IMPROVER_PRELOAD"*) ;;
  *) export NODE_OPTIONS="$CODE_IMPROVER_PRELOAD $NODE_OPTIONS" ;;
  esac
  # Under its permission model, Node would refuse to read the probe.
  case " $* $NODE_OPTIONS " in *" --permission "* | *" --experimental-permission "*)
    NODE_OPTIONS="${NODE_OPTIONS%%"$CODE_IMPROVER_PRELOAD"*}${NODE_OPTIONS#*"$CODE_IMPROVER_PRELOAD"}"
    ;;
  esac
  ;;
*)
  case $PYTHONPATH in
  "$CODE_IMPROVER_OBSERVER/python"*) ;;
  *) export PYTHONPATH="$CODE_IMPROVER_OBSERVER/python${PYTHONPATH:+:$PYTHONPATH}" ;;
  esac
  ;;
esac
exec "$name" "$@"
