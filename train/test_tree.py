"""A pack must give the logits and gradients of its paths, each computed by itself in the ordinary way."""

import random
import unittest
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForCausalLM

from chatie_train.model import attention_for
from chatie_train.tree import Pack, collate, logits_of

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
    learnt = draw.sample(range(1, size), size // 2)
    return Pack(tokens=tokens, parents=parents, sources=[parents[n] for n in learnt], labels=[tokens[n] for n in learnt])


def path_to(pack: Pack, node: int) -> list[int]:
    return [] if node < 0 else [*path_to(pack, pack["parents"][node]), pack["tokens"][node]]


def tiny_model(family: str, attention: str | None = None) -> Any:
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "head_dim": 8}
    heads = {"num_attention_heads": 4, "num_key_value_heads": 2}
    config = AutoConfig.for_model(
        family, vocab_size=VOCABULARY, initializer_range=0.3, **sizes, **heads, **FAMILIES[family]
    )
    return AutoModelForCausalLM.from_config(config, attn_implementation=attention or attention_for(config))


class TreeTest(unittest.TestCase):
    def test_a_pack_is_its_paths(self) -> None:
        pack = random_pack(40)
        self.assertLess(len(set(pack["sources"])), len(pack["sources"]), "some node must predict two children")
        batch = collate([pack])
        for family in FAMILIES:
            with self.subTest(family):
                packed_model, plain_model = tiny_model(family), tiny_model(family, "eager")
                packed = logits_of(packed_model, packed_model.config, batch, torch.float32)
                rows = [plain_model(torch.tensor([path_to(pack, node)])).logits[0, -1] for node in pack["sources"]]
                torch.testing.assert_close(packed, torch.stack(rows), atol=1e-4, rtol=1e-4)
                for logits in packed, torch.stack(rows):
                    torch.nn.functional.cross_entropy(logits, batch["labels"][0]).backward()
                for ours, theirs in zip(packed_model.parameters(), plain_model.parameters(), strict=True):
                    torch.testing.assert_close(ours.grad, theirs.grad, atol=1e-4, rtol=1e-4)
