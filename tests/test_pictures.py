"""The picture processor, the frame cache and the augmentations."""

import dataclasses

import datasets
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.image import imread
from torchvision.transforms import v2

from signscribe.clip import Clip
from signscribe.errors import SignscribeError
from signscribe.landmarks import Landmarks
from signscribe.processors import PictureProcessor, Processor
from signscribe.video import Frame
from tests.made_up import signer, write_video
from tests.made_up_pictures import HAND_COLOUR, drawn, video_row, word_row, write_words
from trainers import contact_sheet
from trainers.clips import Clips
from trainers.frame_cache import FrameCache
from trainers.picture_augmentation import Augmentation, Elastic
from trainers.picture_options import PictureOptions

OFF = dict.fromkeys(["rotation", "elastic_alpha", "distortion", "autocontrast", "inversion"], 0)


def augmentation(**settings):
    torch.manual_seed(0)
    return Augmentation(PictureOptions(dataset="", output_dir="", **OFF | settings))


def still_clip(frames=16):
    picture = np.random.default_rng(0).integers(60, 160, (32, 32, 3), np.uint8)
    return np.stack([picture] * frames)


@given(
    view=st.sampled_from(["centre", "signer", "hands"]),
    height=st.integers(1, 90),
    width=st.integers(1, 90),
    size=st.integers(2, 33),
    scale=st.sampled_from([0, 0.01, 1, 50, np.nan]),
    shift=st.floats(-3, 3),
)
def test_any_picture_and_any_landmarks_give_the_same_shape(view, height, width, size, scale, shift):
    landmarks = signer()
    moved = Landmarks(landmarks.times, landmarks.points * scale + shift)
    processor = PictureProcessor(3, size, view=view, within_span=True)
    values = processor(Clip(drawn(landmarks, height, width), moved))["pixel_values"]
    assert (values.shape, values.dtype) == ((3, 3, size, size), np.float32)
    assert np.isfinite(values).all()


def test_the_hands_view_follows_the_hand_and_commutes_with_a_mirror():
    landmarks = signer()
    frames, processor = drawn(landmarks, 240, 320), PictureProcessor(6, 64, view="hands")
    times = landmarks.times[10:16]
    pictures = processor.pictures(Clip(frames, landmarks), times)
    assert (pictures[:, 16, 16] == HAND_COLOUR).all()
    assert not pictures[:, :32, 32:].any()  # the left hand is down

    flipped = [Frame(time, image[:, ::-1]) for time, image in frames]
    mirrored = processor.pictures(Clip(flipped, landmarks.mirrored(320 / 240)), times)
    assert np.abs(mirrored[:, :, ::-1].astype(int) - pictures).mean() < 1


def test_frames_within_the_span_skip_the_rest():
    landmarks = signer(before=2, after=2)
    clip, even = Clip(drawn(landmarks), landmarks), PictureProcessor(8, 32)

    def frames_with_a_hand(processor):
        return (processor.pictures(clip, processor.times(clip, 8)) > 200).any(axis=(1, 2, 3)).sum()

    assert frames_with_a_hand(even) <= 2
    assert frames_with_a_hand(dataclasses.replace(even, within_span=True)) == 8


def test_a_saved_processor_gives_the_same_input(tmp_path):
    processor = PictureProcessor(4, 24, (0.1, 0.2, 0.3), view="signer", within_span=True)
    processor.save_pretrained(tmp_path)
    clip = Clip(drawn(signer()), signer())
    np.testing.assert_equal(Processor.from_pretrained(tmp_path)(clip), processor(clip))


@pytest.fixture
def ramp(tmp_path, monkeypatch):
    """One clip whose brightness tells the time."""
    monkeypatch.setenv("SIGNSCRIBE_CACHE", str(tmp_path / "cache"))
    images = [np.full((48, 64, 3), 4 * frame, np.uint8) for frame in range(60)]
    row = video_row(write_video(tmp_path / "ramp.mp4", images), "ramp")
    return Clips(datasets.Dataset.from_list([row]), PictureProcessor())


def test_cached_frames_are_the_processors_and_are_decoded_once(ramp, monkeypatch):
    for processor in [PictureProcessor(8, 32), PictureProcessor(5, 16)]:
        exact = processor.pictures(ramp[0], processor.times(ramp[0], processor.num_frames))
        np.testing.assert_allclose(FrameCache(ramp, processor).even(0).pictures, exact, atol=2)
    monkeypatch.setattr(Clip, "frames_at", None)
    np.testing.assert_allclose(FrameCache(ramp, processor).even(0).pictures, exact, atol=2)


def test_random_frames_keep_their_order_and_cover_the_clip(ramp):
    np.random.seed(0)
    frames = FrameCache(ramp, PictureProcessor(8, 16))
    times = np.array([frames.random(0, 0.8).pictures.mean(axis=(1, 2, 3)) for _ in range(20)]) / 236
    assert (np.diff(times) >= 0).all()
    assert (np.ptp(times, axis=1) > 0.55).all()
    assert len(np.unique(times, axis=0)) == 20


def test_a_broken_video_is_named(tmp_path):
    (tmp_path / "bad.mp4").write_text("not a video")
    rows = datasets.Dataset.from_list([video_row(tmp_path / "bad.mp4", "word")])
    with pytest.raises(SignscribeError, match=r"Clip bad of the dataset: .* not a video"):
        FrameCache(Clips(rows, PictureProcessor()), PictureProcessor()).even(0)


@pytest.mark.parametrize("name", ["rotation", "elastic_alpha", "zoom", "shift"])
def test_geometry_is_the_same_for_all_frames(name):
    clip = augmentation(**{name: 0.3 if name in ("zoom", "shift") else 30})(still_clip(), False)
    assert (clip == clip[0]).all()
    assert (clip != augmentation()(still_clip(), False)).float().mean() > 0.5


def test_one_warp_equals_torchvisions_own_on_the_pictures():
    rows, columns = np.indices((48, 48))
    pictures = np.stack([rows * 5, columns * 5, rows + columns], axis=-1).astype(np.uint8)[None]
    ours = augmentation(rotation=10, elastic_alpha=30)(pictures, True)
    torch.manual_seed(0)
    turn = v2.RandomAffine(10, [0, 0], (1, 1), interpolation=v2.InterpolationMode.BILINEAR)
    theirs = v2.Compose([turn, Elastic(30)])(torch.from_numpy(pictures).movedim(3, 1).flip(3))
    assert (ours.int() - theirs)[..., 8:-8, 8:-8].abs().max() <= 2


def test_the_elastic_transform_is_as_strong_as_the_stock_one():
    torch.manual_seed(0)
    ours, stock = (
        kind(30).make_params([torch.zeros(1, 224, 224)])["displacement"].std().item()
        for kind in (Elastic, v2.ElasticTransform)
    )
    assert ours == pytest.approx(stock, rel=0.15)


@pytest.mark.parametrize("name", ["autocontrast", "inversion", "grayscale"])
def test_colour_changes_fall_on_a_share_of_the_frames(name):
    clip, plain = (augmentation(**s)(still_clip(200), False) for s in [{name: 0.3}, {}])
    assert (clip != plain).flatten(1).any(dim=1).float().mean() == pytest.approx(0.3, abs=0.1)


def test_distortion_is_one_number_for_each_clip():
    processor, pictures = PictureProcessor(), still_clip(2)
    clips = augmentation()(pictures, False).expand(300, -1, -1, -1, -1)
    values = augmentation(distortion=0.1).normalize(clips, processor.normalization)
    added = (values - torch.from_numpy(processor.inputs(pictures)["pixel_values"])).flatten(1)
    assert added.std(dim=1).max() < 1e-5
    assert added[:, 0].std() == pytest.approx(0.1, rel=0.2)


@pytest.mark.parametrize("setting", [{"inversion": 2}, {"rotation": -1}, {"num_frames": 0}])
def test_an_option_out_of_range_is_named(setting):
    with pytest.raises(SignscribeError, match=f"--{min(setting)} must be"):
        augmentation(**setting)


def test_the_contact_sheet_is_drawn_and_not_overwritten(tmp_path):
    dataset = write_words(tmp_path, train=[word_row(tmp_path, word, 0) for word in range(2)])
    path = tmp_path / "sheet.png"
    options = contact_sheet.SheetOptions(dataset=dataset, output=str(path), image_size=32)
    contact_sheet.main(options)
    assert (np.abs(imread(path)[..., :3] * 255 - HAND_COLOUR).max(axis=2) < 20).any()
    with pytest.raises(SignscribeError, match="already exists"):
        contact_sheet.main(options)
