"""What the Go program asks for. internal/trainer/work.go writes it."""

import json
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Recipe:
    rank: int
    alpha: int
    learning_rate: float
    warmup: float
    steps: int
    steps_per_checkpoint: int


@dataclass(frozen=True)
class Job:
    folder: Path
    base: Path
    recipe: Recipe
    cuda: bool
    bfloat16: bool

    @staticmethod
    def read(folder: Path) -> "Job":
        fields = json.loads((folder / "job.json").read_bytes())
        return Job(folder, Path(fields["base"]), Recipe(**fields["recipe"]), fields["cuda"], fields["bfloat16"])

    @property
    def checkpoints(self) -> Path:
        return self.folder / "checkpoints"

    @property
    def adapter(self) -> Path:
        return self.folder / "peft"

    def last_checkpoint(self) -> Path | None:
        """The newest one that was written to its end."""
        markers = self.checkpoints.glob(f"checkpoint-*/{WHOLE}")
        return max((marker.parent for marker in markers), key=lambda path: int(path.name.split("-")[1]), default=None)


# The name of the file that is added to a folder once all its others are written.
WHOLE = "whole"
