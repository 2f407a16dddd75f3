import numpy as np
import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

from signscribe.clip import Clip
from signscribe.encoder import Encoder
from signscribe.errors import ModelError
from signscribe.models.movinet import MoViNetConfig, MoViNetModel
from signscribe.models.movinet_layers import Depthwise, Timeline
from signscribe.processors import PictureProcessor
from tests.made_up import signer
from tests.made_up_pictures import drawn, random_movinet

CLIPS = torch.randn(2, 9, 3, 32, 32, generator=torch.Generator().manual_seed(1))


@pytest.fixture(scope="module")
def a0():
    return random_movinet("a0", num_labels=5).requires_grad_(False)


@settings(max_examples=8)
@given(cuts=st.sets(st.integers(1, 8), min_size=1))
def test_a_clip_in_pieces_equals_the_whole(a0, cuts):
    whole, state, embeddings = a0(CLIPS), None, []
    for piece in CLIPS.tensor_split(sorted(cuts), dim=1):
        output, state = a0.stream(piece, state)
        embeddings.append(output.embeddings)
    torch.testing.assert_close(torch.cat(embeddings, dim=1), whole.embeddings, atol=1e-4, rtol=0)
    torch.testing.assert_close(output.logits, whole.logits, atol=1e-4, rtol=0)
    assert (a0(piece).embeddings - output.embeddings).abs().max() > 1e-2  # the state matters


def test_the_other_form_looks_ahead_and_cannot_stream():
    model = random_movinet(causal=False)
    assert (model(CLIPS).embeddings[:, :4] - model(CLIPS[:, :4]).embeddings).abs().max() > 1e-2
    with pytest.raises(ModelError, match="causal"):
        model.stream(CLIPS)


@given(
    time=st.sampled_from([1, 3, 5]),
    space=st.sampled_from([3, 5]),
    stride=st.integers(1, 2),
    frames=st.integers(1, 6),
    causal=st.booleans(),
)
def test_the_depthwise_layer_is_a_3d_convolution(time, space, stride, frames, causal):
    layer, clips = Depthwise(4, time, space, stride), torch.randn(2, 4, frames, 7, 6)
    before = time - 1 if causal else time // 2
    padded = torch.nn.functional.pad(clips, [0, 0, 0, 0, before, time - 1 - before])
    expected = torch.nn.Conv3d.forward(layer, padded).movedim(2, 0).flatten(0, 1)
    ours = layer(clips.movedim(2, 0).flatten(0, 1), Timeline(frames, causal))
    torch.testing.assert_close(ours, expected)


def test_a2_gives_768_numbers_for_each_frame():
    model = MoViNetModel(MoViNetConfig(num_labels=107)).eval()
    with torch.no_grad():
        output = model(torch.randn(1, 3, 3, 224, 224))
    assert (output.embeddings.shape, output.logits.shape) == ((1, 3, 768), (1, 107))
    assert [len(stage) for stage in model.stages] == [3, 5, 5, 6, 7]


def test_it_loads_as_an_encoder_and_with_automodel(a0, tmp_path):
    processor, clip = PictureProcessor(5, 32), Clip(drawn(signer()))
    a0.save_pretrained(tmp_path)
    processor.save_pretrained(tmp_path)
    pixels = torch.from_numpy(processor(clip)["pixel_values"])[None]
    np.testing.assert_allclose(
        Encoder.from_pretrained(tmp_path)([clip])[1], a0(pixels).logits, 1e-4
    )
    loaded = transformers.AutoModel.from_pretrained(tmp_path)
    torch.testing.assert_close(loaded(pixels).logits, a0(pixels).logits)
