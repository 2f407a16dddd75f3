"""The one training loop."""

import math
from collections.abc import Callable, Iterator
from contextlib import nullcontext

import torch
import transformers
from accelerate import Accelerator, DistributedDataParallelKwargs
from accelerate.utils import send_to_device
from tqdm.auto import tqdm

from signscribe.errors import SignscribeError
from trainers.batches import Batches, seed_everything
from trainers.options import TrainingOptions
from trainers.recipe import Batch, Recipe
from trainers.run_folder import Progress, RunFolder
from trainers.uploads import Uploads


def train[Options: TrainingOptions](
    make_recipe: Callable[[Options, Accelerator], Recipe], options: Options
) -> Progress:
    """Train, leaving the best model in `output_dir`. The same call takes a stopped run up again."""
    transformers.logging.disable_progress_bar()
    distribution = DistributedDataParallelKwargs()
    accelerator = Accelerator(
        mixed_precision=options.mixed_precision,
        log_with=None if options.report_to == "none" else options.report_to,
        project_dir=options.output_dir,
        kwargs_handlers=[distribution],
    )
    folder = RunFolder(options, accelerator)
    uploads = Uploads(options, accelerator)
    seed_everything(options.seed)
    recipe = make_recipe(options, accelerator)
    if not recipe.train_size:
        raise SignscribeError(f"{options.dataset} has no training rows that this model can read")
    distribution.find_unused_parameters = recipe.freezes_layers

    batches, optimizer = Batches(recipe), recipe.optimizer()
    warmup = options.warmup_steps * (batches.steps if options.warmup_steps < 1 else 1)
    schedule = transformers.get_scheduler(
        options.lr_scheduler_type, optimizer, int(warmup), batches.steps
    )
    model, optimizer = accelerator.prepare(recipe.model, optimizer)
    accelerator.register_for_checkpointing(schedule)
    progress = folder.begin()
    accelerator.init_trackers("logs")

    stream = batches.after(progress.step)
    quiet = not accelerator.is_main_process
    with tqdm(total=batches.steps, initial=progress.step, desc="Training", disable=quiet) as bar:
        while progress.step < batches.steps:
            model.train()
            recipe.before_step(progress.step / batches.steps_per_epoch)
            loss = _accumulate(recipe, model, stream)
            if options.max_grad_norm:
                accelerator.clip_grad_norm_(model.parameters(), options.max_grad_norm)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
            progress.step += 1
            bar.update()

            interval = options.eval_steps or batches.steps_per_epoch
            validating = progress.step % interval == 0 or progress.step == batches.steps
            if validating or progress.step % options.logging_steps == 0:
                mean_loss = float(accelerator.reduce(loss, "mean"))
                if not math.isfinite(mean_loss):
                    raise SignscribeError("The loss is not finite: lower --learning_rate")
                curves = {"train/loss": mean_loss, "train/rate": schedule.get_last_lr()[0]}
                accelerator.log(curves, step=progress.step)
                bar.set_postfix(loss=f"{mean_loss:.3f}", refresh=False)
            if validating:
                _validate(recipe, progress)
                folder.save(recipe, progress)
                if progress.step < batches.steps:
                    uploads.push_checkpoint(progress.step)

    recipe.finish(folder.path)
    accelerator.end_training()
    uploads.push_model()
    return progress


def _accumulate(recipe: Recipe, model: torch.nn.Module, stream: Iterator[Batch]) -> torch.Tensor:
    """Add up one step's gradients, and return its mean loss."""
    accelerator, count = recipe.accelerator, recipe.options.gradient_accumulation_steps
    losses = []
    for index in range(count):
        batch = send_to_device(next(stream), accelerator.device, non_blocking=True)
        with nullcontext() if index == count - 1 else accelerator.no_sync(model):
            loss = recipe.loss(model, batch) / count
            accelerator.backward(loss)
        losses.append(loss.detach())
    return torch.stack(losses).sum()


def _validate(recipe: Recipe, progress: Progress) -> None:
    recipe.model.eval()
    with torch.no_grad():
        metrics = recipe.validate()
    key = recipe.best_metric
    if key not in metrics or metrics[key] >= progress.best.get(key, -math.inf):
        progress.best_step, progress.best = progress.step, metrics
    curves = {f"validation/{name}": value for name, value in metrics.items()}
    recipe.accelerator.log(curves, step=progress.step)
    if metrics and recipe.accelerator.is_main_process:
        figures = ", ".join(f"{name} {value:.4f}" for name, value in metrics.items())
        tqdm.write(f"Step {progress.step}: {figures}")
