#!/usr/bin/env bash
# A compiler launcher for a project that fetches bayescheck. Where our own build has a batch with the
# same text, it compiles that file, for which ccache has the object if the flags agree too.
theirs=${*: -1}
ours=$BAYESCHECK_BUILD/${theirs##*/bayescheck-build/}
if command -v ccache >/dev/null && cmp --silent "$theirs" "$ours"; then
  exec ccache "${@:1:$#-1}" "$ours"
fi
exec "$@"
