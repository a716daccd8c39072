"""Prints a conversation of a finished run, and PyTorch's logits after it without and with the adapter."""

import json
import sys
from pathlib import Path

import torch
from peft import PeftModel
from transformers import AutoModelForCausalLM

base, work = sys.argv[1], Path(sys.argv[2])
pack = json.loads((work / "train.packs").read_text().splitlines()[0])
tokens: list[int] = []
node = pack["sources"][-1]
while node >= 0:
    tokens.insert(0, pack["tokens"][node])
    node = pack["parents"][node]
with torch.no_grad():
    model = AutoModelForCausalLM.from_pretrained(base, dtype=torch.float32)
    before = model(torch.tensor([tokens]), logits_to_keep=1).logits[0, -1].tolist()
    model = PeftModel.from_pretrained(model, work / "peft")
    after = model(torch.tensor([tokens]), logits_to_keep=1).logits[0, -1].tolist()
print(json.dumps({"tokens": tokens, "before": before, "after": after}))
