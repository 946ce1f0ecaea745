# Usage, in a mount namespace of its own: sh hide.sh FOLDER VISIBLE... -- COMMAND...
# Runs the command with FOLDER empty but for the VISIBLE paths, which are relative to it.
set -e
folder=$1
shift
exec 3<"$folder"
mount -t tmpfs none "$folder"
while [ "$1" != -- ]; do
  real=/proc/self/fd/3/$1
  if [ -d "$real" ]; then
    mkdir -p -- "$folder/$1"
  elif [ -e "$real" ]; then
    mkdir -p -- "$(dirname -- "$folder/$1")"
    : >"$folder/$1"
  fi
  # A recursive bind of the whole folder would bring the empty file system along.
  if [ "$1" = ./ ]; then
    umount "$folder"
  elif [ -e "$real" ]; then
    mount --no-canonicalize --rbind "$real" "$folder/$1"
  fi
  shift
done
shift
exec "$@" 3<&-
