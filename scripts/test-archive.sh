#!/usr/bin/env bash
# usage: test-archive.sh ARCHIVE MODEL NATIVE_PROGRAM
# Runs the archive's program under a root that holds nothing else but glibc, with no network.
set -euo pipefail
archive=$1 model=$2 native=$(realpath "$3")
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
home="$root/opt/an odd place"

fail() { echo "FAIL: $*" >&2 && exit 1; }
expect() { grep -qE "$1" <<<"$2" || fail "no /$1/ in: $2"; }
library() { cc -shared -fPIC -xc - -o "$@"; }
isolated() {
  unshare --map-root-user --net --mount sh -c 'root=$1; shift; mount --rbind /proc "$root/proc" &&
    exec env -i GOMAXPROCS="$GOMAXPROCS" GGML_BACKEND_PATH=./libggml-cpu.so "$(command -v unshare)" --root="$root" --wd=/work /usr/bin/chatie-local "$@"' - "$root" "$@"
}

(cd "$(dirname "$archive")" && sha256sum --quiet --check "$archive.sha256")
mkdir -p "$home" "$root"/{proc,work,usr/bin}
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
expect 'Backends: CPU, from /opt/an odd place/lib/chatie-local' "$(isolated doctor)"
expect '"text":"Ada Renwick","type":"person","start":0,"end":11' "$(isolated -m model.gguf ner --types person note.txt)"

rm "$home"/lib/chatie-local/libggml-cpu-*
expect 'no libggml-cpu library in /opt/an odd place' "$(isolated -m model.gguf ner note.txt 2>&1 || true)"
echo "ok: $(basename "$archive")"
