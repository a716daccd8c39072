#!/usr/bin/env bash
# usage: convert-model.sh REPOSITORY REVISION TYPE OUT.gguf [FOLDER]
# Downloads a publisher's safetensors from huggingface.co, or HF_ENDPOINT, and converts them with llama.cpp's converter. Given FOLDER, it keeps them there.
set -euo pipefail
repository=$1 revision=$2 type=$3 out=$4 keep=${5:-}
endpoint=${HF_ENDPOINT:-https://huggingface.co}
download=${keep:-$(dirname "$out")/download-$revision}
mkdir -p "$download"
for file in config.json generation_config.json tokenizer.json tokenizer_config.json special_tokens_map.json model.safetensors; do
  [ -f "$download/$file" ] && continue
  echo "Downloading $repository: $file"
  curl --fail --location --retry 3 --continue-at - --progress-bar --output "$download/$file.part" \
    "${endpoint%/}/$repository/resolve/$revision/$file"
  mv "$download/$file.part" "$download/$file"
done
echo "Converting $repository to GGUF"
"$CONVERTER_PYTHON" "$LLAMA_SOURCE/convert_hf_to_gguf.py" "$download" --model-name "${repository#*/}" \
  --outtype "$type" --outfile "$out.part" 2>&1 | { grep --line-buffered -v '^INFO' || true; }
mv "$out.part" "$out"
[ -n "$keep" ] || rm -r "$download"
