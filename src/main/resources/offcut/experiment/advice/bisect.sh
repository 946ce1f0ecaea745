#!/bin/sh
# Builds the compiler that is checked out, and tries the reduced case with it. In its source tree:
#
#   git bisect start BAD GOOD
#   BUILD=/a/configured/build git bisect run sh /path/to/bisect.sh
#
# To find the commit that fixed it, start with the fixed one as BAD, and set FIND_FIX=1.
# A commit that does not build, or that fails in another way, is skipped.
build=$(CDPATH= cd -- "${BUILD:-build}" && pwd) || exit 128
@RECIPE@
for program in @PROGRAMS@; do
  [ -x "$bin/$program" ] || { echo "The build has made no $bin/$program." >&2; exit 128; }
done
log=$(mktemp) || exit 128
trap 'rm -f "$log"' EXIT
(
PATH=$bin:$PATH
@STEPS@
) >"$log" 2>&1
status=$?
cat "$log"
if [ $status = 0 ]; then
  fails=0
elif [ $status != 125 ] && @SHOWS_FAILURE@; then
  fails=1
else
  exit 125
fi
[ -n "${FIND_FIX-}" ] && fails=$((1 - fails))
exit $fails
