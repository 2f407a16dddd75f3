"""Checking a recipe in worker processes, which start afresh and are sent it as a pickle."""

import dataclasses

import torch
from accelerate.utils import convert_outputs_to_fp32

from trainers.batches import Batches


def assert_workers_agree(recipe):
    # What mixed precision does to a model, after which it cannot be pickled.
    recipe.model.forward = convert_outputs_to_fp32(recipe.model.forward)

    def batches(workers):
        changes = {"dataloader_num_workers": workers, "max_steps": 2}
        recipe.options = dataclasses.replace(recipe.options, **changes)
        return list(Batches(recipe).after(0))

    plain = batches(0)
    assert len(plain) >= 2
    torch.testing.assert_close(batches(1), plain, rtol=0, atol=0)
