"""Computes a model over a tree of tokens, with the result that it gives on each path by itself."""

from typing import Any, TypedDict

import torch


class Pack(TypedDict):
    """Node i holds tokens[i] and follows node parents[i] < i, or nothing if that is -1.

    After node sources[j], the model is to write labels[j]. A node at which paths part may be a source several times.
    """

    tokens: list[int]
    parents: list[int]
    sources: list[int]
    labels: list[int]


def collate(packs: list[Pack]) -> dict[str, torch.Tensor]:
    (pack,) = packs
    sees = torch.eye(len(pack["tokens"]), dtype=torch.bool)
    for node, parent in enumerate(pack["parents"]):
        if parent >= 0:
            sees[node, : parent + 1] = sees[parent, : parent + 1]
    return {
        "input_ids": torch.tensor([pack["tokens"]]),
        "sees": sees,
        "sources": torch.tensor(pack["sources"]),
        "labels": torch.tensor([pack["labels"]]),
    }


def logits_of(model: Any, config: Any, batch: dict[str, torch.Tensor], dtype: torch.dtype) -> torch.Tensor:
    """A row for each source. The output layer is computed nowhere else."""
    depths = batch["sees"].sum(dim=1) - 1
    outputs = model(
        input_ids=batch["input_ids"],
        position_ids=depths[None],
        attention_mask=attention_mask(config, batch["sees"], depths, dtype),
        logits_to_keep=batch["sources"],
        use_cache=False,
    )
    logits: torch.Tensor = outputs.logits[0]
    return logits.float()


def attention_mask(
    config: Any, sees: torch.Tensor, depths: torch.Tensor, dtype: torch.dtype
) -> torch.Tensor | dict[str, torch.Tensor]:
    """Transformers takes a mask of four dimensions as it is, so a sliding window must be part of it."""

    def additive(visible: torch.Tensor) -> torch.Tensor:
        return torch.zeros_like(visible, dtype=dtype).masked_fill_(~visible, torch.finfo(dtype).min)[None, None]

    window = getattr(config, "sliding_window", None)
    if window is None:
        return additive(sees)
    sliding = additive(sees & (depths[:, None] - depths[None, :] < window))
    if getattr(config, "layer_types", None) is None:
        return sliding
    return {"full_attention": additive(sees), "sliding_attention": sliding}
