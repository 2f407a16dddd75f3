"""What the recogniser says to a dataset's clips, by the same path as `signscribe recognize`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from accelerate import PartialState
from tqdm.auto import tqdm

from signscribe.clip import Clip
from signscribe.recognizer import Recognizer
from signscribe.tracking import TRACKING_FPS, track
from trainers.clips import Clips
from trainers.conditions import CONDITIONS, Condition
from trainers.metrics import RANKS
from trainers.sharing import share_rows

VIEW_SHARE = Fraction(4, 5)  # of a clip, that each of several views shows


class Answer(NamedTuple):
    words: list[int]  # positions in the model's labels, the likeliest first; empty if nobody signs
    score: float  # of the first


@dataclass(frozen=True)
class Examiner:
    recognizer: Recognizer
    words: list[int]  # the vocabulary
    views: int = 1

    def answers(self, clips: Clips, rows: Sequence[int], condition: str = "") -> list[Answer]:
        """Every process calls this, and gets all the answers."""

        def work(places: range) -> Iterator[Answer]:
            quiet = not PartialState().is_main_process
            for place in tqdm(places, f"Scoring {condition}".strip(), leave=False, disable=quiet):
                with clips.naming(rows[place]):
                    clip = clips[rows[place]]
                    yield self._answer(
                        self._under(CONDITIONS[condition], clip) if condition else clip
                    )

        return share_rows(work, len(rows))

    def _answer(self, clip: Clip) -> Answer:
        scores: defaultdict[str, float] = defaultdict(float)
        views = cut_views(clip, self.views)
        for view in views:
            top_k = max(RANKS) if len(views) == 1 else len(self.words)
            for sign in self.recognizer.recognize(view, self.words, top_k).signs:
                scores[sign.gloss] += sign.score / len(views)
        best = sorted(scores.items(), key=lambda item: -item[1])[: max(RANKS)]
        words = [self.recognizer.labels.index(gloss) for gloss, _ in best]
        return Answer(words, best[0][1] if best else 0.0)

    def _under(self, condition: Condition, clip: Clip) -> Clip:
        assert isinstance(clip.video, bytes)
        landmarks = track(condition.frames(clip.video, TRACKING_FPS), self.recognizer.networks)
        pictures = self.recognizer.encoder.processor.needs_pictures
        return Clip(list(condition.frames(clip.video)) if pictures else None, landmarks)


def cut_views(clip: Clip, count: int) -> list[Clip]:
    """Stretches of the clip that start later and later. A single view is the whole clip."""
    if count == 1:
        return [clip]

    # Slow to import, and one view does not need it.
    from pytorchvideo.data.clip_sampling import ConstantClipsPerVideoSampler

    first, last = clip.extent()
    length = Fraction(last - first)
    sampler = ConstantClipsPerVideoSampler(length * VIEW_SHARE, count)
    stretches = [sampler(0, length, {})[:2] for _ in range(count)]
    return [clip.cut(first + float(start), first + float(end)) for start, end in stretches]
