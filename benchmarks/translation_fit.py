"""Whether the translator can learn real sentences at all: it is scored on the 16 it trains on.

python -m benchmarks.translation_fit EMBEDDED_DATASET
"""

import argparse
import tempfile
from pathlib import Path

from hub_datasets.opening import open_dataset
from trainers import translator
from trainers.translator_options import TranslatorOptions

ROWS = 16


def main(dataset: str, steps: int) -> None:
    rows = open_dataset(dataset)["train"].shuffle(0).take(ROWS)
    with tempfile.TemporaryDirectory() as scratch:
        for split in ("train", "validation"):
            rows.to_parquet(Path(scratch, "rows", "data", f"{split}.parquet"))
        options = TranslatorOptions(
            dataset=f"{scratch}/rows",
            output_dir=f"{scratch}/model",
            model_name_or_path="google-t5/t5-small",
            per_device_train_batch_size=ROWS // 2,
            learning_rate=3e-3,
            lora_rank=16,
            dropout_rate=0,
            max_steps=steps,
            eval_steps=steps,
            similarity_model="none",
        )
        translator.main(options)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", help="real sentences, as trainers/embed.py writes them")
    parser.add_argument("--steps", type=int, default=100)
    flags = parser.parse_args()
    main(flags.dataset, flags.steps)
