# Sourced by offcut's launchers, which set java, jar, and classes: an archive that speeds its start.

# Java can name no file but an ASCII one in the C locale. Tests get the user's locale back.
case $(locale charmap 2>/dev/null) in
  ANSI* | '') export OFFCUT_LC_ALL="${LC_ALL-}" LC_ALL=C.UTF-8 ;;
esac
ulimit -S -c 0
[ -s "$classes" ] || classes=

# The quick compiler and the serial collector leave the cores to the tests.
exec "$java" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xmn96m \
  ${classes:+"-XX:SharedArchiveFile=$classes" "-Doffcut.classes=$classes"} -Xlog:disable \
  -Djdk.lang.Process.launchMechanism=VFORK -Dsun.reflect.inflationThreshold=1000 \
  ${OFFCUT_JAVA_OPTIONS-} -cp "$jar" offcut.cli.Main "$@"
