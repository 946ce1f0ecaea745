#!/bin/sh
# Builds the compiler that is checked out, and tries the reduced case with it. In its source tree:
#
#   git bisect start BAD GOOD
#   BUILD=/a/configured/build git bisect run sh /path/to/bisect.sh
#
# To find the commit that fixed it, start with the fixed one as BAD, and set FIND_FIX=1.
here=$(CDPATH= cd -- "$(dirname -- "$0")" && pwd) || exit 128
build=$(CDPATH= cd -- "${BUILD:-build}" && pwd) || exit 128
command -v "${OFFCUT:=offcut}" >/dev/null || { echo "Put offcut on PATH, or set OFFCUT." >&2; exit 128; }
make -C "$build" -j"$(nproc)" && make -C "$build" install prefix="$build/installed" || exit 125
compiler=$build/installed/bin/gcc
"$OFFCUT" check "$here" --compiler "$compiler"
status=$?
[ -n "${FIND_FIX-}" ] && [ $status -le 1 ] && status=$((1 - status))
exit $status
