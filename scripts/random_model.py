"""Write a GGUF with a real model's shape, vocabulary and chat template, but random weights.

Time and memory do not depend on the weights' values, so these stand in for models that are not at hand.
"""

import argparse
import sys
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Shape:
    architecture: str
    vocabulary: str
    template: str
    layers: int
    width: int
    feed_forward: int
    heads: int
    kv_heads: int
    head_width: int
    length: int
    window: int = 0
    quantized: bool = True


GEMMA = Shape("gemma2", "gemma-4", "google-gemma-2-2b-it", 42, 3584, 14336, 16, 8, 256, 8192, window=4096)
SHAPES = {
    "qwen2.5-7b": Shape("qwen2", "qwen2", "Qwen-Qwen2.5-7B-Instruct", 28, 3584, 18944, 28, 4, 128, 32768),
    "llama-3.1-8b": Shape(
        "llama", "llama-bpe", "meta-llama-Llama-3.1-8B-Instruct", 32, 4096, 14336, 32, 8, 128, 131072
    ),
    "gemma-2-9b": GEMMA,
    "tiny-gemma-2": Shape(
        "gemma2", "llama-spm", GEMMA.template, 4, 64, 128, 2, 1, 64, 8192, window=16, quantized=False
    ),
}


class Writer:
    """Adds random tensors to a GGUF."""

    def __init__(self, source: Path, out: Path, shape: Shape, tensors_per_part: int) -> None:
        sys.path.insert(0, str(source / "gguf-py"))
        self.gguf: Any = import_module("gguf")
        self.file = self.gguf.GGUFWriter(out, shape.architecture, split_max_tensors=tensors_per_part)
        self.source, self.shape = source, shape
        self.random = np.random.default_rng(0)

    def tokenizer(self) -> int:
        fields = self.gguf.GGUFReader(self.source / f"models/ggml-vocab-{self.shape.vocabulary}.gguf").fields
        for key, field in fields.items():
            if key.startswith("tokenizer.ggml."):
                self.file.add_key_value(key, field.contents(), *field.types[:2])
        self.file.add_chat_template((self.source / f"models/templates/{self.shape.template}.jinja").read_text())
        return len(fields["tokenizer.ggml.tokens"].data)

    def metadata(self) -> None:
        shape = self.shape
        self.file.add_block_count(shape.layers)
        self.file.add_context_length(shape.length)
        self.file.add_embedding_length(shape.width)
        self.file.add_feed_forward_length(shape.feed_forward)
        self.file.add_head_count(shape.heads)
        self.file.add_head_count_kv(shape.kv_heads)
        self.file.add_key_length(shape.head_width)
        self.file.add_value_length(shape.head_width)
        self.file.add_layer_norm_rms_eps(1e-6)
        if shape.window:
            self.file.add_sliding_window(shape.window)

    def norm(self, name: str) -> None:
        self.file.add_tensor(name + ".weight", np.ones(self.shape.width, np.float32))

    def matrix(self, name: str, rows: int, columns: int, precise: bool = False) -> None:
        """Draw a quantized matrix from a small stock of random blocks, which is quick."""
        if not self.shape.quantized:
            self.file.add_tensor(
                name + ".weight", self.random.normal(0, columns**-0.5, (rows, columns)).astype(np.float32)
            )
            return
        # A block holds 256 weights: random bytes, but for its half-precision scales, which must keep activations finite.
        kind = self.gguf.GGMLQuantizationType.Q6_K if precise else self.gguf.GGMLQuantizationType.Q4_K
        scales = np.array([1e-5] if precise else [8e-5, 6e-4], np.float16).view(np.uint8)
        blocks = self.random.integers(0, 256, (4096, self.gguf.GGML_QUANT_SIZES[kind][1]), np.uint8)
        blocks[:, slice(-2, None) if precise else slice(4)] = scales
        picked = blocks[self.random.integers(0, len(blocks), rows * columns // 256)]
        self.file.add_tensor(name + ".weight", picked.reshape(rows, -1), raw_dtype=kind)

    def layer(self, number: int) -> None:
        shape, prefix = self.shape, f"blk.{number}."
        precise = number % 2 == 0  # Q4_K_M keeps six bits for the values and down projections of half the layers.
        gemma_norms = ["post_attention_norm", "post_ffw_norm"] if shape.architecture == "gemma2" else []
        for name in ["attn_norm", "ffn_norm", *gemma_norms]:
            self.norm(prefix + name)
        for name, heads in ("attn_q", shape.heads), ("attn_k", shape.kv_heads), ("attn_v", shape.kv_heads):
            self.matrix(prefix + name, heads * shape.head_width, shape.width, precise and name == "attn_v")
            if shape.architecture == "qwen2":
                self.file.add_tensor(prefix + name + ".bias", np.zeros(heads * shape.head_width, np.float32))
        self.matrix(prefix + "attn_output", shape.width, shape.heads * shape.head_width)
        self.matrix(prefix + "ffn_gate", shape.feed_forward, shape.width)
        self.matrix(prefix + "ffn_up", shape.feed_forward, shape.width)
        self.matrix(prefix + "ffn_down", shape.width, shape.feed_forward, precise)

    def write(self) -> None:
        tokens, tied = self.tokenizer(), self.shape.architecture == "gemma2"
        self.metadata()
        self.matrix("token_embd", tokens, self.shape.width, precise=tied)
        self.norm("output_norm")
        if not tied:
            self.matrix("output", tokens, self.shape.width, precise=True)
        for number in range(self.shape.layers):
            self.layer(number)
        self.file.write_header_to_file()
        self.file.write_kv_data_to_file()
        self.file.write_tensors_to_file()
        self.file.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("out", type=Path)
    parser.add_argument("--source", type=Path, default=Path("third_party/llama.cpp"), help="llama.cpp's source")
    parser.add_argument("--layers", type=int, help="fewer layers, for a rehearsal")
    parser.add_argument("--tensors-per-part", type=int, default=0, help="split the file")
    args = parser.parse_args()
    shape = SHAPES[args.shape]
    Writer(args.source, args.out, replace(shape, layers=args.layers or shape.layers), args.tensors_per_part).write()


if __name__ == "__main__":
    main()
