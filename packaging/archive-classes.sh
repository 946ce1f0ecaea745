# Sourced by the launcher and the installer.

# archive_classes JAVA JAR ARCHIVE: makes the class data sharing (CDS) archive that speeds offcut's start.
# It is a static one, since a dynamic one cannot hold classes as old as picocli's. It holds only for the
# jar at this very path, and is empty if it cannot be made.
archive_classes() {
  {
    "$1" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:DumpLoadedClassList="$3.list" -cp "$2" offcut.cli.CdsTrainingRun &&
      "$1" -XX:+UseSerialGC -Xshare:dump -XX:SharedClassListFile="$3.list" -XX:SharedArchiveFile="$3.new" -cp "$2"
  } >/dev/null 2>&1 || : >"$3.new"
  mv -f "$3.new" "$3"
  rm -f "$3.list"
}
