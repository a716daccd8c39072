"""Trains on a job folder's packs, from its last checkpoint, and leaves a PEFT adapter in it."""

import os
import sys
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from datasets import Dataset
from peft.helpers import disable_input_dtype_casting
from transformers import PrinterCallback, TrainerCallback
from trl import SFTConfig, SFTTrainer

from .job import WHOLE, Job
from .model import compute_type, load_base, lora_config
from .progress import Progress
from .tree import collate, logits_of


class TreeTrainer(SFTTrainer):
    """Takes one pack a step on each device."""

    def __init__(self, job: Job) -> None:
        self.compute_type = compute_type(job)
        super().__init__(
            model=load_base(job),
            args=arguments(job),
            peft_config=lora_config(job),
            data_collator=collate,
            train_dataset=read_packs(job, "train"),
            eval_dataset=read_packs(job, "validation") if validates(job) else None,
        )

    def compute_loss(
        self, model: Any, inputs: dict[str, torch.Tensor], return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> torch.Tensor:
        logits = logits_of(model, self.model.config.get_text_config(), inputs, self.compute_type)
        return torch.nn.functional.cross_entropy(logits, inputs["labels"][0])


class MarkWhole(TrainerCallback):
    """Keeps a run from resuming at a checkpoint that was cut off while it was written."""

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if state.is_world_process_zero:
            mark_whole(Path(args.output_dir, f"checkpoint-{state.global_step}"))


def mark_whole(folder: Path) -> None:
    for path in folder.iterdir():
        with path.open("rb") as file:
            os.fsync(file.fileno())
    (folder / WHOLE).touch()


def validates(job: Job) -> bool:
    return (job.folder / "validation.packs").stat().st_size > 0


def read_packs(job: Job, split: str) -> Any:
    return Dataset.from_json(str(job.folder / f"{split}.packs"), cache_dir=str(job.folder / "cache"))


def arguments(job: Job) -> Any:
    return SFTConfig(
        output_dir=str(job.checkpoints),
        max_steps=job.recipe.steps,
        learning_rate=job.recipe.learning_rate,
        lr_scheduler_type="cosine",
        warmup_ratio=job.recipe.warmup,
        per_device_train_batch_size=1,
        per_device_eval_batch_size=1,
        use_cpu=not job.cuda,
        bf16=job.bfloat16,
        # It trades a third more time for memory, of which a CPU has more than it has speed.
        gradient_checkpointing=job.cuda,
        ddp_find_unused_parameters=False,
        dataloader_pin_memory=False,
        dataset_kwargs={"skip_prepare_dataset": True},
        remove_unused_columns=False,
        eval_strategy="epoch" if validates(job) else "no",
        prediction_loss_only=True,
        save_steps=job.recipe.steps_per_checkpoint,
        save_total_limit=2,
        logging_steps=1,
        logging_nan_inf_filter=False,
        disable_tqdm=True,
        report_to="none",
    )


def fit(job: Job) -> None:
    trainer = TreeTrainer(job)
    tokens_per_pack = fmean(len(tokens) for tokens in trainer.train_dataset["tokens"])
    trainer.remove_callback(PrinterCallback)
    trainer.add_callback(Progress(tokens_per_pack * trainer.args.world_size))
    trainer.add_callback(MarkWhole())
    checkpoint = job.last_checkpoint()
    # Under autocast, PEFT's cast of every input to float32 would only be undone.
    with disable_input_dtype_casting(trainer.model):
        trainer.train(resume_from_checkpoint=checkpoint and str(checkpoint))
    if trainer.is_world_process_zero():
        trainer.model.save_pretrained(job.adapter)
        mark_whole(job.adapter)
    trainer.accelerator.end_training()


if __name__ == "__main__":
    try:
        fit(Job.read(Path(sys.argv[1])))
    except torch.OutOfMemoryError:
        sys.exit("The GPU ran out of memory; stop other programs on it, lower --rank, or tune a smaller model.")
