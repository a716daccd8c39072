"""Describes a base model's folder and this machine, as JSON, without loading the model."""

import json
import math
import sys
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open


def survey(base: Path, values_per_norm: int) -> dict[str, object]:
    parameters, norms = 0, []
    for path in sorted(base.glob("model*.safetensors")):
        try:
            weights = safe_open(path, "pt")
        except SafetensorError as error:
            sys.exit(f"{path} is truncated or damaged; copy it again: {error}")
        for name in weights.offset_keys():
            shape = weights.get_slice(name).get_shape()
            parameters += math.prod(shape)
            if len(shape) == 1 and "norm" in name:
                norms.append(weights.get_tensor(name)[:values_per_norm].float().tolist())
    cards = torch.cuda.device_count() if torch.cuda.is_available() else 0
    return {"parameters": parameters, "norms": norms, "cards": cards, "bfloat16": has_bfloat16(cards)}


def has_bfloat16(cards: int) -> bool:
    """Emulated bfloat16 is many times slower than float32."""
    if cards:
        return all(torch.cuda.get_device_capability(card)[0] >= 8 for card in range(cards))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


if __name__ == "__main__":
    print(json.dumps(survey(Path(sys.argv[1]), int(sys.argv[2]))))
