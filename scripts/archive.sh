#!/usr/bin/env bash
# usage: archive.sh TREE FOLDER    Packs an assembled installation, with checksums, and prints the archive's path.
set -euo pipefail
tree=$1
mkdir -p "$2"
folder=$(realpath "$2")
version=$("$tree/bin/chatie-local" --version | cut -d' ' -f3 | tr -d '()')
device=$([ -e "$tree/lib/chatie-local/libggml-cuda.so" ] && echo cuda || echo cpu)
name=chatie-local-$version-linux-$(uname -m)-$device

cd "$tree"
find bin lib share -type f -print0 | sort -z | xargs -0 sha256sum >SHA256SUMS
tar -czf "$folder/$name.tar.gz" --sort=name --owner=0 --group=0 --numeric-owner --transform "s,^,$name/," SHA256SUMS bin lib share
cd "$folder"
sha256sum "$name.tar.gz" >"$name.tar.gz.sha256"
echo "$folder/$name.tar.gz"
