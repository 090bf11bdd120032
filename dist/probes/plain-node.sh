#!/bin/sh
# Starts one of our own Node programs without the check's NODE_OPTIONS. journal.ts puts them back for its children.
if [ -n "$NODE_OPTIONS" ]; then
  export CODE_IMPROVER_NODE_OPTIONS="$NODE_OPTIONS"
  unset NODE_OPTIONS
fi
exec "$@"
