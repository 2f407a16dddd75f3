from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from signscribe.models import loading, token_merging
from tests.made_up_pictures import stock_videomae

STEPS, SIDE = 8, 4  # tokens


@pytest.fixture
def model(tmp_path):
    stock_videomae(tmp_path, num_frames=2 * STEPS, image_size=16 * SIDE, initializer_range=0.2)
    return loading.load_encoder(tmp_path)[0].requires_grad_(False)


def passing_hand(seed):
    """A still picture, in which a patch of noise takes another place at each step."""
    torch.manual_seed(seed)
    clip = torch.randn(1, 1, 3, 16, 16).repeat(1, 2 * STEPS, 1, SIDE, SIDE)
    for step, place in enumerate(torch.randperm(SIDE**2)[:STEPS].tolist()):
        top, left = (16 * part for part in divmod(place, SIDE))
        clip[0, 2 * step : 2 * step + 2, :, top : top + 16, left : left + 16].normal_()
    return clip


@pytest.mark.parametrize("seed", range(3))
def test_merging_equal_tokens_changes_nothing(model, seed):
    """Without position codes, a repeated patch is a repeated token."""
    model.videomae.embeddings.position_embeddings.zero_()
    clip, counts = passing_hand(seed), []
    exact = model(clip)
    for layer in model.videomae.encoder.layer:
        layer.register_forward_pre_hook(lambda _, given: counts.append(given[0].shape[1]))
    model.merge_still_patches(True)
    merged = model(clip)
    assert counts == [STEPS + 120, STEPS + 19]  # of 120 still ones
    torch.testing.assert_close(merged.embeddings, exact.embeddings, atol=1e-4, rtol=0)
    torch.testing.assert_close(merged.logits, exact.logits, atol=1e-4, rtol=0)


@pytest.mark.parametrize("light", [1, 0.05])
def test_what_moves_is_found_in_any_light(model, light):
    (patches,) = model.patches(passing_hand(0) * light)
    moving = token_merging.moving_patches(patches).view(STEPS, -1)
    assert moving.sum(dim=1).tolist() == [1] * STEPS


@pytest.mark.parametrize("still", [0, 1, 2, 3, 17, 40])
def test_moving_tokens_are_never_merged_and_the_mean_is_kept(still):
    torch.manual_seed(still)
    tokens, moving = torch.randn(40, 8), torch.randperm(40) >= still
    after = token_merging.run_merged([torch.nn.Identity()] * 12, tokens, moving)
    torch.testing.assert_close(after[moving], tokens[moving])
    torch.testing.assert_close(after.mean(dim=0), tokens.mean(dim=0))
    assert len(after[~moving].unique(dim=0)) == min(still, max(1, round(still * 0.12)))


@pytest.mark.parametrize("batch", [1, 2])
@pytest.mark.parametrize("harmful", [False, True])
def test_a_trial_on_the_first_calm_clip_decides(model, harmful, batch):
    clips = torch.cat([passing_hand(seed) for seed in range(batch)])
    if harmful:  # its words then differ by less than merging moves them
        model.classifier.bias -= model(clips).logits[0]
    exact = model(clips).logits
    model.merge_still_patches(None)
    model(torch.randn_like(clips))
    assert model.merges_still is None
    first = model(clips).logits
    assert model.merges_still is not harmful
    assert torch.equal(first, exact) is harmful
    assert torch.equal(model(clips).logits, first)


def test_threads_share_a_model_that_merges_and_it_can_be_exact_again(model):
    clips = [passing_hand(seed) for seed in range(4)] + [torch.randn(1, 16, 3, 64, 64)]
    exact = model(clips[0]).logits
    model.merge_still_patches(True)
    alone = [model(clip).logits for clip in clips]
    with ThreadPoolExecutor(5) as pool:
        torch.testing.assert_close(list(pool.map(lambda c: model(c).logits, clips * 4)), alone * 4)
    assert not torch.equal(alone[0], exact)
    model.merge_still_patches(False)
    torch.testing.assert_close(model(clips[0]).logits, exact)
