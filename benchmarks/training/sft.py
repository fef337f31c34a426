"""Takes a few optimizer steps on an `sft` export with TRL, and prints the loss on other templates.

python benchmarks/training/sft.py EXPORT [STEPS]

It needs `trl` and `torch`. To fit a CPU, the vision tower is frozen and an image is one tile.
"""

import sys
import tempfile

import datasets
from transformers import AutoModelForImageTextToText, AutoProcessor
from trl import SFTConfig, SFTTrainer

MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"
UNSEEN_TEMPLATES, UNSEEN_ROWS = 4, 6


def main(export: str, steps: int = 16) -> None:
    rows = datasets.load_dataset(export, split="train").map(
        lambda messages: {"prompt": messages[:-1], "completion": messages[-1:]},
        input_columns="messages",
        remove_columns="messages",
    )
    unseen = sorted(set(rows["task"]))[-UNSEEN_TEMPLATES:]
    seen_rows = rows.filter(lambda task: task not in unseen, input_columns="task")
    unseen_rows = rows.filter(lambda task: task in unseen, input_columns="task")
    model = AutoModelForImageTextToText.from_pretrained(MODEL, dtype="float32")
    model.model.vision_model.requires_grad_(False)
    with tempfile.TemporaryDirectory() as out:
        config = SFTConfig(
            out, max_steps=steps, per_device_train_batch_size=1, per_device_eval_batch_size=1,
            learning_rate=1e-4, max_length=None, logging_steps=1, save_strategy="no",
            gradient_checkpointing=False, bf16=False, report_to="none", disable_tqdm=True,
        )  # fmt: skip
        trainer = SFTTrainer(
            model,
            config,
            train_dataset=seen_rows,
            eval_dataset=unseen_rows.shuffle(seed=0).select(range(UNSEEN_ROWS)),
            processing_class=AutoProcessor.from_pretrained(MODEL, do_image_splitting=False),
        )
        before = trainer.evaluate()["eval_loss"]
        trainer.train()
        after = trainer.evaluate()["eval_loss"]
    print(f"Loss on replies of unseen templates: {before:.2f} before, {after:.2f} after.")


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
