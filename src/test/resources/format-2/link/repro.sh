#!/bin/sh
# Runs the command on the reduced source, and exits with its status.
here=$(CDPATH= cd -- "$(dirname -- "$0")" && pwd) || exit
scratch=$(mktemp -d) || exit
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit
cp -- "$here"/reduced.c reduced.c || exit
gcc-12 reduced.c
