"""A pack must give the logits and gradients of its paths, each computed by itself in the ordinary way."""

import itertools
import random
import unittest
from typing import Any

import torch
from chatie_train.attention import QUERIES_PER_BLOCK, attention_for
from chatie_train.tree import Pack, collate, logits_of
from transformers import AutoConfig, AutoModelForCausalLM

VOCABULARY = 50
FAMILIES: dict[str, dict[str, Any]] = {
    "llama": {},
    "qwen3": {},
    "mistral": {"sliding_window": 3},
    "gemma2": {"sliding_window": 3, "attn_logit_softcapping": 0.5, "final_logit_softcapping": 2.0},
}


def random_pack(size: int) -> Pack:
    draw = random.Random(0)
    parents = [-1] + [draw.randrange(max(0, node - 4), node) for node in range(1, size)]
    tokens = [draw.randrange(1, VOCABULARY) for _ in parents]
    learnt = draw.sample(range(1, size), size // 4)
    return Pack(
        tokens=tokens, parents=parents, sources=[parents[n] for n in learnt], labels=[tokens[n] for n in learnt]
    )


def path_to(pack: Pack, node: int) -> list[int]:
    return [] if node < 0 else [*path_to(pack, pack["parents"][node]), pack["tokens"][node]]


def tiny_model(family: str, cuda: bool | None = None) -> Any:
    """It has the attention that the trainer picks for CUDA or a CPU or, given neither, the plain kind."""
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "head_dim": 8}
    heads = {"num_attention_heads": 4, "num_key_value_heads": 2}
    config = AutoConfig.for_model(
        family, vocab_size=VOCABULARY, initializer_range=0.3, **sizes, **heads, **FAMILIES[family]
    )
    attention = "eager" if cuda is None else attention_for(config, cuda)
    return AutoModelForCausalLM.from_config(config, attn_implementation=attention)


class TreeTest(unittest.TestCase):
    def test_a_pack_is_its_paths(self) -> None:
        pack = random_pack(QUERIES_PER_BLOCK + 20)
        self.assertLess(len(set(pack["sources"])), len(pack["sources"]), "some node must predict two children")
        batch = collate([pack])
        for family, cuda in itertools.product(FAMILIES, [False, True]):
            with self.subTest(family, cuda=cuda):
                packed_model, plain_model = tiny_model(family, cuda), tiny_model(family)
                packed = logits_of(packed_model, packed_model.config, batch, torch.float32)
                rows = [plain_model(torch.tensor([path_to(pack, node)])).logits[0, -1] for node in pack["sources"]]
                torch.testing.assert_close(packed, torch.stack(rows), atol=1e-4, rtol=1e-4)
                for logits in packed, torch.stack(rows):
                    torch.nn.functional.cross_entropy(logits, batch["labels"][0]).backward()
                for ours, theirs in zip(packed_model.parameters(), plain_model.parameters(), strict=True):
                    torch.testing.assert_close(ours.grad, theirs.grad, atol=1e-4, rtol=1e-4)
