"""A run's output folder: the best model at its top, and the newest checkpoint inside."""

import dataclasses
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from accelerate import Accelerator

from signscribe.errors import SignscribeError
from signscribe.files import PARTIAL, refuse_existing, replacing
from signscribe.hub import read_json
from trainers.options import TrainingOptions
from trainers.recipe import Recipe

OPTIONS_FILE, PROGRESS_FILE, STATE = "training_options.json", "progress.json", "state"
DRAFT = f"{PARTIAL}checkpoint"

# These may change when a run is taken up again, since the result does not depend on them.
INCIDENTAL_OPTIONS = {
    "output_dir",
    "overwrite_output_dir",
    "resume_from_checkpoint",
    "logging_steps",
    "report_to",
    "dataloader_num_workers",
    "push_to_hub",
    "hub_model_id",
    "public",
}


@dataclasses.dataclass
class Progress:
    step: int = 0
    best_step: int = 0
    best: dict[str, float] = dataclasses.field(default_factory=dict)


class RunFolder:
    def __init__(self, options: TrainingOptions, accelerator: Accelerator) -> None:
        """Refuses a folder that holds anything but this same run. Writes nothing yet."""
        self.path, self._options, self._accelerator = Path(options.output_dir), options, accelerator
        settings = json.loads(json.dumps(dataclasses.asdict(options)))
        self._settings = {k: v for k, v in settings.items() if k not in INCIDENTAL_OPTIONS}
        stored = self.path / OPTIONS_FILE
        same_run = stored.is_file() and read_json(stored) == self._settings

        self._start: Path | None = None
        if options.resume_from_checkpoint:
            self._start = Path(options.resume_from_checkpoint)
            if not (self._start / PROGRESS_FILE).is_file():
                raise SignscribeError(f"{self._start} is not a checkpoint of a training run")
            same_run = same_run or self._start.resolve().parent == self.path.resolve()
        elif same_run and not options.overwrite_output_dir:
            self._start = max(self._checkpoints(), key=_step_of, default=None)
        if not same_run and not options.overwrite_output_dir:
            refuse_existing(self.path, "--overwrite_output_dir")

    def begin(self) -> Progress:
        """Load the checkpoint to resume from, if there is one, into the prepared objects."""
        progress = Progress()
        if self._start:
            self._accelerator.load_state(str(self._start / STATE))
            progress = Progress(**read_json(self._start / PROGRESS_FILE))
        with self._main_process() as is_main:
            if is_main:
                if not self._options.resume_from_checkpoint:
                    self._remove_checkpoints(keep=self._start)
                with replacing(self.path / OPTIONS_FILE) as draft:
                    draft.write_text(json.dumps(self._settings, indent=2))
                if self._start:
                    self._publish_best(self._start)
        return progress

    def save(self, recipe: Recipe, progress: Progress) -> None:
        """A checkpoint holds the state to resume from, and the best model so far."""
        draft, final = self.path / DRAFT, self.path / f"checkpoint-{progress.step}"
        with self._main_process() as is_main:
            if is_main:
                shutil.rmtree(draft, ignore_errors=True)
        try:
            self._accelerator.save_state(str(draft / STATE))
        except RuntimeError as error:  # PyTorch does not pass on the system's reason
            raise SignscribeError(
                f"A checkpoint could not be written to {self.path}: is the disk full? "
                "The same command goes on from the last one"
            ) from error
        with self._main_process() as is_main:
            if is_main:
                if progress.best_step == progress.step:
                    recipe.save(draft)
                elif self._start:
                    shutil.copytree(
                        self._start, draft, dirs_exist_ok=True, ignore=shutil.ignore_patterns(STATE)
                    )
                (draft / PROGRESS_FILE).write_text(json.dumps(dataclasses.asdict(progress)))
                with replacing(final) as place:
                    draft.rename(place)
                if progress.best_step == progress.step:
                    self._publish_best(final)
                self._remove_checkpoints(keep=final)
        self._start = final

    def _publish_best(self, checkpoint: Path) -> None:
        for file in checkpoint.rglob("*"):
            name = file.relative_to(checkpoint)
            if file.is_file() and name.parts[0] not in (STATE, PROGRESS_FILE):
                with replacing(self.path / name) as draft:
                    shutil.copyfile(file, draft)

    def _checkpoints(self) -> list[Path]:
        return [file.parent for file in self.path.glob(f"checkpoint-*/{PROGRESS_FILE}")]

    def _remove_checkpoints(self, keep: Path | None = None) -> None:
        for checkpoint in self._checkpoints():
            if checkpoint != keep:
                shutil.rmtree(self.path / DRAFT, ignore_errors=True)
                shutil.rmtree(checkpoint.rename(self.path / DRAFT))  # so that no half of one stays

    @contextmanager
    def _main_process(self) -> Iterator[bool]:
        self._accelerator.wait_for_everyone()
        yield self._accelerator.is_main_process
        self._accelerator.wait_for_everyone()


def _step_of(checkpoint: Path) -> int:
    return int(read_json(checkpoint / PROGRESS_FILE)["step"])
