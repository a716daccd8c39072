"""Reports on a run in plain lines, which suit a terminal and a log alike."""

import math
import sys
import time
from datetime import timedelta
from statistics import fmean
from typing import Any

from transformers import TrainerCallback

SECONDS_BETWEEN_LINES = 15


class Progress(TrainerCallback):
    def __init__(self, tokens_per_step: float) -> None:
        self.tokens_per_step = tokens_per_step
        self.losses: list[float] = []
        self.began = 0.0
        self.reported = -math.inf
        self.first_step = 0

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.began, self.first_step = time.monotonic(), state.global_step
        if state.global_step:
            say(state, f"Resuming after step {state.global_step} of {state.max_steps}.")

    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, float], **_: Any) -> None:
        if "eval_loss" in logs:
            say(state, f"Epoch {state.epoch:.1f}: validation loss {logs['eval_loss']:.4f}")
        if "loss" not in logs:
            return
        if not math.isfinite(logs["loss"] + logs["grad_norm"]):
            sys.exit(f"Training diverged at step {state.global_step}; try a lower --learning-rate.")
        self.losses.append(logs["loss"])
        now, left = time.monotonic(), state.max_steps - state.global_step
        if now - self.reported >= SECONDS_BETWEEN_LINES or left == 0:
            seconds_per_step = (now - self.began) / (state.global_step - self.first_step)
            say(
                state,
                f"Step {state.global_step} of {state.max_steps}: loss {fmean(self.losses):.4f}, "
                f"{self.tokens_per_step / seconds_per_step:.0f} tokens/s, "
                f"{timedelta(seconds=round(left * seconds_per_step))} left",
            )
            self.reported, self.losses = now, []


def say(state: Any, line: str) -> None:
    if state.is_world_process_zero:
        print(line, file=sys.stderr, flush=True)
