"""Loads the base model: in four bits on CUDA (QLoRA), and whole on a CPU."""

import os
from typing import Any

import torch
from peft import LoraConfig
from transformers import AutoConfig, AutoModelForCausalLM, BitsAndBytesConfig

from .attention import attention_for
from .job import Job


def compute_type(job: Job) -> torch.dtype:
    return torch.bfloat16 if job.bfloat16 else torch.float32


def load_base(job: Job) -> Any:
    config = AutoConfig.from_pretrained(job.base, trust_remote_code=False)
    placement: dict[str, Any] = {}
    if job.cuda:
        placement["device_map"] = {"": int(os.environ.get("LOCAL_RANK", "0"))}
        placement["quantization_config"] = BitsAndBytesConfig(
            load_in_4bit=True,
            bnb_4bit_quant_type="nf4",
            bnb_4bit_use_double_quant=True,
            bnb_4bit_compute_dtype=compute_type(job),
        )
    return AutoModelForCausalLM.from_pretrained(
        job.base,
        dtype=compute_type(job),
        attn_implementation=attention_for(config, job.cuda),
        use_safetensors=True,
        trust_remote_code=False,
        **placement,
    )


def lora_config(job: Job) -> Any:
    # "all-linear" is the attention and feed-forward projections, whatever a family calls them, and not the output layer.
    return LoraConfig(
        r=job.recipe.rank, lora_alpha=job.recipe.alpha, target_modules="all-linear", task_type="CAUSAL_LM"
    )
