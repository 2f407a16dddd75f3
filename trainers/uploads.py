"""Pushing a run to the Hub: checkpoints in the background, and the model at the end."""

import shutil
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from accelerate import Accelerator
from accelerate.utils import broadcast_object_list
from tqdm.auto import tqdm

from model_cards.publishing import HubRepo
from signscribe.errors import SignscribeError
from trainers.options import TrainingOptions
from trainers.run_folder import OPTIONS_FILE

CHECKPOINTS = "checkpoint-*/*"
LOCAL_FILES = [".*", "*/.*", "logs/*", OPTIONS_FILE]  # the last two name this machine's paths


class Uploads:
    def __init__(self, options: TrainingOptions, accelerator: Accelerator) -> None:
        """Checks the token and the repo. `hub_model_id` then has its owner, for the card."""
        self._folder, self._repo = Path(options.output_dir), None
        self._thread = ThreadPoolExecutor(1)
        self._running: Future[None] | None = None
        if not options.push_to_hub:
            return
        fault = [""]
        if accelerator.is_main_process:
            name = options.hub_model_id or self._folder.resolve().name
            try:
                self._repo = HubRepo.prepare(name, "model", private=not options.public)
                options.hub_model_id = self._repo.id
            except SignscribeError as error:
                fault = [str(error)]
        if broadcast_object_list(fault)[0]:
            raise SignscribeError(fault[0])

    def push_checkpoint(self, step: int) -> None:
        """Never waits for the Hub: a checkpoint is passed over while an earlier one is going up."""
        if self._repo and (self._running is None or self._running.done()):
            # Training replaces these files meanwhile.
            shutil.rmtree(self._copy, ignore_errors=True)
            shutil.copytree(self._folder, self._copy, ignore=shutil.ignore_patterns(".*", "logs"))
            self._running = self._thread.submit(self._push_copy, self._repo, step)

    def push_model(self) -> None:
        """The checkpoint on the Hub goes, now that there is nothing left to resume."""
        self._thread.shutdown()
        if self._repo:
            shutil.rmtree(self._copy, ignore_errors=True)
            ignore = [*LOCAL_FILES, CHECKPOINTS]
            self._repo.upload(self._folder, "End of training", ignore=ignore, replace=[CHECKPOINTS])
            print(f"Pushed to {self._repo.id}")

    @property
    def _copy(self) -> Path:
        return self._folder / ".uploading"

    def _push_copy(self, repo: HubRepo, step: int) -> None:
        try:
            repo.upload(self._copy, f"Step {step}", ignore=LOCAL_FILES, replace=[CHECKPOINTS])
        except SignscribeError:
            tqdm.write(f"Step {step} could not be pushed; training goes on.", file=sys.stderr)
