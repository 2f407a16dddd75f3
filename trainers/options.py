"""The options that every recipe has. They keep the names that `transformers` gives them."""

from dataclasses import dataclass
from typing import Literal

from signscribe.errors import SignscribeError
from signscribe.options import option, required


@dataclass(kw_only=True)
class TrainingOptions:
    dataset: str = required("a folder or a Hub id")
    output_dir: str = required("gets the best model, checkpoints and the report")
    overwrite_output_dir: bool = option(False, "start afresh where another run is stored")
    resume_from_checkpoint: str | None = option(None, "default: this same run's newest one")

    num_train_epochs: float = 10
    max_steps: int = option(-1, "if positive, it replaces num_train_epochs")
    per_device_train_batch_size: int = 8
    per_device_eval_batch_size: int = 8
    gradient_accumulation_steps: int = 1
    learning_rate: float = 1e-4
    weight_decay: float = 0.0
    warmup_steps: float = option(0.05, "a number of steps, or under 1 a share of all steps")
    lr_scheduler_type: Literal["cosine", "linear", "constant_with_warmup"] = "cosine"
    max_grad_norm: float = option(1.0, "0 turns clipping off")
    mixed_precision: Literal["no", "bf16", "fp16"] | None = option(None, "default: Accelerate's")
    seed: int = 0

    eval_steps: int = option(0, "steps between validations, each with a checkpoint; 0: an epoch")
    logging_steps: int = 10
    report_to: str = option("tensorboard", "one of Accelerate's trackers, or none")
    dataloader_num_workers: int = 0

    push_to_hub: bool = option(False, "upload checkpoints while training, and the final model")
    hub_model_id: str | None = option(None, "default: the name of output_dir, in your account")
    public: bool = option(False, "let anybody download the pushed model")

    def __post_init__(self) -> None:
        self.check(("per_device_train_batch_size", "per_device_eval_batch_size"), 1)
        self.check(("gradient_accumulation_steps", "logging_steps"), 1)
        self.check(("learning_rate", "weight_decay", "warmup_steps", "max_grad_norm"), 0)
        self.check(("eval_steps", "dataloader_num_workers", "seed"), 0)
        if self.num_train_epochs <= 0:
            raise SignscribeError("--num_train_epochs must be above 0")

    def check(self, names: tuple[str, ...], low: float, high: float | None = None) -> None:
        for name in names:
            value = getattr(self, name)
            if value is not None and not low <= value <= (value if high is None else high):
                limits = f"at least {low}" if high is None else f"from {low} to {high}"
                raise SignscribeError(f"--{name} must be {limits}, not {value}")
