"""Chooses how attention is computed. On a CPU it would otherwise take more time than all the rest of a step."""

from typing import Any

import torch
from transformers import AttentionInterface

QUERIES_PER_BLOCK = 96


def attention_for(config: Any, cuda: bool) -> str:
    if not cuda:
        AttentionInterface.register("blocked", blocked_attention)
        return "blocked"
    # PyTorch's fused attention would leave out Gemma 2's cap on attention logits.
    return "eager" if getattr(config, "attn_logit_softcapping", None) else "sdpa"


def blocked_attention(
    module: Any,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: torch.Tensor,
    scaling: float,
    softcap: float | None = None,
    **_: Any,
) -> tuple[torch.Tensor, None]:
    """Takes neighbouring queries with only the keys that they see: the instructions and their own sentences."""
    kv_heads, width = key.shape[1], query.shape[3]
    outputs = []
    for queries, mask in zip(
        (query[0] * scaling).split(QUERIES_PER_BLOCK, dim=1), attention_mask[0, 0].split(QUERIES_PER_BLOCK), strict=True
    ):
        heads, count = queries.shape[:2]
        seen = (mask.amax(dim=0) == 0).nonzero()[:, 0]
        # The heads that share their keys go in one product.
        scores = queries.reshape(kv_heads, -1, width) @ key[0].index_select(1, seen).mT
        if softcap is not None:
            scores = torch.tanh(scores / softcap) * softcap
        weights = (scores.view(heads, count, -1) + mask[:, seen]).softmax(dim=-1)
        mixed = weights.view(kv_heads, -1, len(seen)) @ value[0].index_select(1, seen)
        outputs.append(mixed.view(heads, count, -1).transpose(0, 1))
    return torch.cat(outputs)[None], None
