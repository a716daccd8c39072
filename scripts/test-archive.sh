#!/usr/bin/env bash
# usage: test-archive.sh ARCHIVE MODEL NATIVE_PROGRAM
# Runs the archive's program under a root that holds nothing else but glibc, with no network.
# Where no namespace can be made, it runs the same checks without that isolation, and says so.
set -euo pipefail
archive=$1 model=$2 native=$(realpath "$3")
root=$(realpath "$(mktemp -d)")
trap 'rm -rf "$root"' EXIT
home="$root/opt/an odd place"

fail() { echo "FAIL: $*" >&2 && exit 1; }
expect() { grep -qE "$1" <<<"$2" || fail "no /$1/ in: $2"; }
library() { cc -shared -fPIC -xc - -o "$@"; }

# Root needs no user namespace, unless a container has taken its rights.
mkdir "$root/proc"
namespace=() seen_root=$root
for user in "" --map-root-user; do
  if unshare $user --net --mount mount --rbind /proc "$root/proc" 2>/dev/null; then
    namespace=(unshare $user --net --mount) seen_root=
    break
  fi
done

archived() {
  local bare=(env -i "GOMAXPROCS=${GOMAXPROCS:-}" GGML_BACKEND_PATH=./libggml-cpu.so)
  if ((${#namespace[@]})); then
    "${namespace[@]}" sh -c 'mount --rbind /proc "$0/proc" && exec "$@"' "$root" \
      "${bare[@]}" "$(command -v unshare)" --root="$root" --wd=/work /usr/bin/chatie-local "$@"
  else
    (cd "$root/work" && "${bare[@]}" "$home/bin/chatie-local" "$@")
  fi
}

(cd "$(dirname "$archive")" && sha256sum --quiet --check "$archive.sha256")
mkdir -p "$home" "$root"/{work,usr/bin}
tar -xzf "$archive" -C "$home" --strip-components=1
(cd "$home" && sha256sum --quiet --check SHA256SUMS)
ln -s "${home#"$root"}/bin/chatie-local" "$root/usr/bin/"
ldd "$home/bin/chatie-local" "$home"/lib/*/libggml-cpu-* | grep -oE '/\S*/(ld-linux\S*|lib(c|m|dl|rt|pthread|resolv)\.so\S*)' | sort -u |
  xargs cp -L --parents -t "$root"
cp "$model" "$root/work/model.gguf"
echo "Ada Renwick joined Kestrel in Leeds." >"$root/work/note.txt"

for licence in llama.cpp/LICENSE pdfium/pdfium.txt cytoscape/LICENSE gcc/SOURCE go/LICENSE go/github.com/urfave/cli/v2/LICENSE; do
  [ -s "$home/share/doc/chatie-local/licences/$licence" ] || fail "no $licence"
done
"$CONVERTER_PYTHON" -B -c 'import sys; sys.path[:0] = sys.argv[1:]; import gguf, conversion; assert gguf.__file__.startswith(sys.argv[1])' \
  "$home/share/chatie-local/converter"{/gguf-py,}

# A library in the current directory, under each name that might be looked for, ends whatever loads it.
library "$root/work/libggml-cpu.so" <<<'void _exit(int); __attribute__((constructor)) void planted(void) { _exit(42); }'
for name in libggml-cuda.so libggml-cpu-best.so libnvidia-ml.so.1 libcuda.so.1 $(ls "$home/lib/chatie-local"); do
  ln -sf libggml-cpu.so "$root/work/$name"
done
expect '^42$' "$(LD_PRELOAD=$root/work/libggml-cpu.so "$native" --version || echo $?)"
(cd "$root/work" && "$native" doctor >/dev/null) || fail "the native build loads a library from the current directory"

# The CUDA back end, or a stand-in for it, needs a driver that is not there.
if [ ! -e "$home/lib/chatie-local/libggml-cuda.so" ]; then
  library "$root/driver.so" -Wl,-soname,libcuda.so.1 <<<'int cuInit(int flags) { return 0; }'
  library "$home/lib/chatie-local/libggml-cuda.so" -xnone "$root/driver.so" <<<'int cuInit(int); int start(void) { return cuInit(0); }'
fi
expect "Backends: CPU, from $seen_root/opt/an odd place/lib/chatie-local" "$(archived doctor)"
expect '"text":"Ada Renwick","type":"person","start":0,"end":11' "$(archived -m model.gguf ner --types person note.txt)"

rm "$home"/lib/chatie-local/libggml-cpu-*
expect "no libggml-cpu library in $seen_root/opt/an odd place" "$(archived -m model.gguf ner note.txt 2>&1 || true)"
((${#namespace[@]})) || echo "ISOLATION WAS NOT TESTED: unshare can make no namespace here, so the program saw this machine's libraries and network."
echo "ok: $(basename "$archive")"
