#!/usr/bin/env bash
# usage: assemble.sh TREE LIBRARY...    Lays out a portable installation in TREE, from llama.cpp's built libraries.
set -euo pipefail
tree=$1
shift
lib=$tree/lib/chatie-local doc=$tree/share/doc/chatie-local converter=$tree/share/chatie-local/converter
rm -rf "$tree"
mkdir -p "$lib" "$doc/licences" "$converter/models"

fail() { echo "$*" >&2 && exit 1; }
dynamic() { readelf --dynamic "$1" | sed -nE "s/.*\(($2)\).*\[(.*)\]/\2/p"; }

# licence NAME VARIABLE DEFAULT...    Copies the files that the variable names, or else those of the defaults that exist.
licence() {
  local folder=$doc/licences/$1 variable=$2
  shift 2
  for file in ${!variable:-"$@"}; do
    [ ! -f "$file" ] || install -D -m 644 "$file" "$folder/$(basename "$(dirname "$file")")-$(basename "$file")"
  done
  [ -d "$folder" ] || fail "The licence of the $(basename "$folder") libraries was not found. Give make its path as $variable=FILE."
}

for library in "$@"; do
  name=$(dynamic "$library" SONAME)
  copy=$lib/${name:-$(basename "$library")}
  cp -L "$library" "$copy"
  # The native build's run path may name folders of this machine.
  cmake -DLIBRARY="$copy" -P scripts/own-folder-only.cmake >/dev/null
done

# An old-style run path comes before LD_LIBRARY_PATH, where another llama.cpp may lie, and serves the carried libraries too.
go build -tags portable -o "$tree/bin/chatie-local" -ldflags "-s -w $GO_LDFLAGS \
  -extldflags '$(for library in "$@"; do printf -- '-L%s ' "$(dirname "$library")"; done) -Wl,-rpath-link,$lib,--disable-new-dtags,-rpath,\$ORIGIN/../lib/chatie-local'" \
  ./cmd/chatie-local

# Carry every library that is needed, but glibc and the driver, which must be the machine's own.
cuda=$(realpath -m "$(command -v nvcc || echo /)/../..")
while read -r name _ path _; do
  case $name in
    libllama.so.* | libggml*.so.* | libc.so.* | libm.so.* | libdl.so.* | librt.so.* | libpthread.so.* | libresolv.so.* | libcuda.so.*) continue ;;
    libstdc++.so.* | libgcc_s.so.* | libgomp.so.* | libcudart.so.* | libcublas.so.* | libcublasLt.so.*) ;;
    *) fail "The build needs $name, whose licence is not known here. Build with GCC, and without that library." ;;
  esac
  [ -f "$path" ] || fail "$name was not found. Put its folder in LD_LIBRARY_PATH."
  [ -e "$lib/$name" ] || cp -L "$path" "$lib/$name"
done < <(LD_LIBRARY_PATH=$cuda/lib64:$cuda/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} ldd "$tree/bin/chatie-local" "$lib"/* | grep ' => ' | grep -v '^\s*/')
chmod 755 "$lib"/*

for file in "$tree/bin/chatie-local" "$lib"/*; do
  if dynamic "$file" 'RPATH|RUNPATH' | tr : '\n' | grep -qv '^\$ORIGIN'; then
    fail "$file would look for libraries outside the installation. Build with the system's GCC, and no -rpath in LDFLAGS."
  fi
done

(cd "$LLAMA_SOURCE" && tar -c --exclude=__pycache__ convert_hf_to_gguf.py convert_lora_to_gguf.py conversion gguf-py/gguf models/templates) |
  tar -x --no-same-owner -C "$converter"
cp -R README.md CHANGELOG.md CONTRIBUTING.md LICENSE docs "$doc"

cp -R third_party/pdfium-licences "$doc/licences/pdfium"
install -D -m 644 internal/review/third_party/cytoscape/LICENSE "$doc/licences/cytoscape/LICENSE"
install -D -m 644 -t "$doc/licences/llama.cpp" "$LLAMA_SOURCE"/{LICENSE,AUTHORS,licenses/*}
install -m 644 "$LLAMA_SOURCE/gguf-py/LICENSE" "$doc/licences/llama.cpp/LICENSE-gguf-py"
# Two notices stand only in the source.
sed '/^$/q' "$LLAMA_SOURCE/ggml/src/ggml-cpu/llamafile/sgemm.cpp" >"$doc/licences/llama.cpp/LICENSE-llamafile"
grep -B1 'MIT licensed' "$LLAMA_SOURCE/ggml/src/ggml-cpu/ops.cpp" >"$doc/licences/llama.cpp/NOTICE-yarn"
licence gcc GCC_LICENCE /usr/share/doc/libstdc++6/copyright /usr/share/common-licenses/GPL-3 /usr/share/licenses/libgcc/*
echo "libstdc++, libgcc_s and libgomp are unchanged from $(c++ --version | head -1). Its distributor has their source." >"$doc/licences/gcc/SOURCE"
[ ! -e "$lib/libggml-cuda.so" ] || licence cuda CUDA_LICENCE "$cuda/EULA.txt" /usr/share/doc/{cuda-cudart,libcudart}*/copyright
# Some distributions move Go's own LICENSE. The modules that it vendors have the same one.
install -D -m 644 "$(go env GOROOT)/src/vendor/golang.org/x/sys/LICENSE" "$doc/licences/go/LICENSE"
go list -tags portable -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{or .Dir (print "vendor/" .Path)}}{{end}}{{end}}' ./cmd/chatie-local | sort -u |
  while read -r module folder; do
    find "$folder" -type f -regextype egrep -iregex '.*/[^/]*(licen[cs]e|copying|notice|patents)[^/]*' ! -name '*.go' \
      -printf '%P\n' | while read -r file; do install -D -m 644 "$folder/$file" "$doc/licences/go/$module/$file"; done
    [ -d "$doc/licences/go/$module" ] || fail "The Go module $module has no licence file."
  done

glibc=$(readelf --version-info "$tree/bin/chatie-local" "$lib"/* | sed -nE 's/.*Name: GLIBC_([0-9.]+).*/\1/p' | sort -V | tail -1)
cat >"$doc/BUILD" <<EOF
$("$tree/bin/chatie-local" --version)
Needs: Linux on $(uname -m), with glibc $glibc or later
Back ends: $(cd "$lib" && ls libggml-*.so | sed -E 's/libggml-(.*)\.so/\1/' | paste -sd' ')
EOF
chmod -R u+w,go+rX,go-w "$tree"
cat "$doc/BUILD"
