"""How far merging still patches moves a VideoMAE's answers.

python -m benchmarks.merging_agreement CLIP... [--model M]

The yardstick is the exact model on frames that are each one later. Without --model, ImageNet's
ViT-base lends trained weights to a VideoMAE-base, whose layers are the same.
"""

import argparse
from pathlib import Path

import torch
from safetensors.torch import load_file
from transformers import VideoMAEConfig

from signscribe.clip import Clip
from signscribe.hub import resolve
from signscribe.models.loading import load_encoder
from signscribe.models.output import relative_error
from signscribe.models.videomae import VideoMAEForVideoClassification
from signscribe.processors import PictureProcessor
from signscribe.tracking import TRACKING_FPS, Networks, track
from signscribe.video import probe, read_frames

STAND_IN = "google/vit-base-patch16-224"
TIME_CODE = 0.5  # its strength beside ViT's position code, which knows no time


def stand_in() -> tuple[VideoMAEForVideoClassification, PictureProcessor]:
    stored = load_file(resolve(STAND_IN) / "model.safetensors")
    places = stored.pop("vit.embeddings.position_embeddings")[0, 1:]
    del stored["vit.embeddings.cls_token"]
    weights = {
        name.replace("vit.layernorm", "fc_norm").replace("vit.", "videomae."): weight
        for name, weight in stored.items()
        if not name.endswith("key.bias")  # it cannot change a softmax
    }
    patch = "videomae.embeddings.patch_embeddings.projection.weight"
    weights[patch] = torch.stack([weights[patch] / 2] * 2, dim=2)
    model = VideoMAEForVideoClassification(VideoMAEConfig(num_labels=1000)).eval()
    model.load_state_dict(weights)
    codes = model.videomae.embeddings.position_embeddings.view(-1, *places.shape)
    times = codes - codes.mean(dim=0)
    codes[:] = places + times * TIME_CODE * places.std() / times.std()
    return model, PictureProcessor(mean=[0.5] * 3, std=[0.5] * 3)


def agreement(ours: torch.Tensor, exact: torch.Tensor) -> str:
    """Of two clips × words tables of logits."""
    same = int((ours.argmax(dim=1) == exact.argmax(dim=1)).sum())
    return (
        f"the same first word on {same} of {len(exact)} clips; "
        f"logits differ by {relative_error(ours, exact):.1%} of their spread"
    )


@torch.inference_mode()
def main(clips: list[Path], model: str | None) -> None:
    network, processor = load_encoder(resolve(model)) if model else stand_in()
    networks = Networks()

    def logits(clip: Clip, delay: float = 0.0, merged: bool = False) -> torch.Tensor:
        pictures = processor.pictures(clip, processor.times(clip, processor.num_frames) + delay)
        network.merge_still_patches(merged)
        return network(torch.from_numpy(processor.inputs(pictures)["pixel_values"])[None]).logits[0]

    rows = []
    for path in clips:
        frames = read_frames(path, max_fps=TRACKING_FPS)
        clip = Clip(path, track(frames, networks) if processor.needs_landmarks else None)
        rows.append([logits(clip), logits(clip, merged=True), logits(clip, 1 / probe(path).fps)])
    exact, merged, later = map(torch.stack, zip(*rows, strict=True))
    print(f"merged: {agreement(merged, exact)}\none frame later: {agreement(later, exact)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, nargs="+")
    parser.add_argument("--model")
    main(**vars(parser.parse_args()))
