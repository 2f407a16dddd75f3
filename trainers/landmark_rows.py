"""The clips that the landmark encoder trains on, from one dataset or several."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from signscribe.errors import SignscribeError
from signscribe.processors.landmarks import LandmarkProcessor
from signscribe.vocabulary import fold
from trainers.clips import Clips

UNSEEN_COUNT = 0.5  # clips that every origin is taken to have of every word


class LandmarkRows(NamedTuple):
    points: Tensor
    labels: Tensor
    # Clips of one origin share a dataset and a tracker: ours, or whichever made a table.
    origins: Tensor

    @classmethod
    def read(
        cls, datasets: Sequence[Sequence[Clips]], words: list[str], processor: LandmarkProcessor
    ) -> Self:
        """Each dataset is a list of splits. Clips of other words than `words` are left out."""
        numbers = {fold(word): number for number, word in enumerate(words)}
        points, labels, origins = [], list[int](), []
        for position, splits in enumerate(datasets):
            known = len(labels)
            for clips in splits:
                names = clips.rows.features["label"].names
                own = [numbers.get(fold(name)) for name in names] if position else range(len(names))
                rows = zip(clips, clips.rows["label"], clips.has_video, strict=True)
                for clip, label, has_video in rows:
                    if own[label] is not None:
                        points.append(processor(clip)["points"])
                        labels.append(own[label])
                        origins.append(2 * position + int(has_video))
            if len(labels) == known:
                raise SignscribeError(f"Extra dataset {position} has no clip of --dataset's words")
        return cls(torch.from_numpy(np.array(points)), torch.tensor(labels), torch.tensor(origins))

    def word_shares(self, word_count: int) -> Tensor:
        """origins × words: the share of each origin's clips that show each word."""
        counts = torch.full((int(self.origins.max()) + 1, word_count), UNSEEN_COUNT)
        counts.index_put_((self.origins, self.labels), torch.ones(()), accumulate=True)
        return counts / counts.sum(dim=1, keepdim=True)
