"""Write reference.json: what seqeval and rapidfuzz give for seeded inputs.

Run `pip install seqeval rapidfuzz`, then `python reference.py`.
"""

import json
import random
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

# Loaded by name, so that the type check needs neither package.
metrics = import_module("seqeval.metrics")
fuzz = import_module("rapidfuzz.fuzz")

WORDS = [
    "ada",
    "Ada",
    "renwick",
    "renwik",
    "kestrel",
    "ltd",
    "of",
    "é",
    "北京",
    "北京大学",
    "😀",
    "1974",
]


def random_tag(rng: random.Random, positions: str) -> str:
    """Ignore the tag before, so that ill-formed sequences occur too."""
    return "O" if rng.random() < 0.4 else f"{rng.choice(positions)}-{rng.choice('XYZ')}"


def tag_case(rng: random.Random, positions: str) -> dict[str, object]:
    gold = [[random_tag(rng, positions) for _ in range(rng.randint(1, 12))] for _ in range(8)]
    predicted = [[tag if rng.random() < 0.8 else random_tag(rng, positions) for tag in tags] for tags in gold]
    return {
        "gold": [" ".join(tags) for tags in gold],
        "predicted": [" ".join(tags) for tags in predicted],
        "precision": float(metrics.precision_score(gold, predicted)),
        "recall": float(metrics.recall_score(gold, predicted)),
        "f1": float(metrics.f1_score(gold, predicted)),
    }


def ratio_case(rng: random.Random) -> dict[str, object]:
    a, b = (" ".join(rng.choices(WORDS, k=rng.randint(0, 4))) for _ in range(2))
    return {"a": a, "b": b, "ratio": float(fuzz.token_sort_ratio(a, b))}


def json_rows(cases: list[dict[str, object]]) -> str:
    return "[\n" + ",\n".join(json.dumps(case, ensure_ascii=False) for case in cases) + "\n]"


def main() -> None:
    rng = random.Random(1)
    tags = json_rows([tag_case(rng, positions) for positions in ("BI", "I", "IE", "BIES") for _ in range(6)])
    ratios = json_rows([ratio_case(rng) for _ in range(150)])
    versions = json.dumps({name: version(name) for name in ("seqeval", "rapidfuzz")})
    text = f'{{"versions": {versions},\n"tags": {tags},\n"ratios": {ratios}}}\n'
    Path(__file__).with_name("reference.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
