"""Both stages of a tiny translator, trained on the dictionary's figures."""

import dataclasses

import pytest
import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors
from transformers import PreTrainedTokenizerFast, T5Config, T5ForConditionalGeneration

from hub_datasets import stitched
from tests.app.figures import signing
from tests.made_up_pictures import write_words
from trainers import embed, translator
from trainers.translator_options import TranslatorOptions

WORDS = ["book", "drink", "help", "mother", "want", "water", "you"]
SENTENCES = [
    f"{person} {verb} {thing}."
    for person in ("you", "mother")
    for verb in ("want", "drink", "help")
    for thing in ("the water", "a book", "mother", "you")
]
# "mother" takes two tokens, as long words do in T5.
PIECES = [*(f"▁{word}" for word in ["the", "a", "mo", *WORDS] if word != "mother"), "ther", "."]
QUICK = {"similarity_model": "none", "report_to": "none", "max_tokens": 8, "warmup_steps": 0}


def write_t5(folder, **settings):
    vocabulary = [(piece, -1.0) for piece in ["<pad>", "</s>", "<unk>", *PIECES]]
    tokenizer = Tokenizer(models.Unigram(vocabulary, unk_id=2))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing("$A </s>", None, [("</s>", 1)])
    PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, pad_token="<pad>", eos_token="</s>", unk_token="<unk>"
    ).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"d_model": 64, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 4}
    config = T5Config(vocab_size=len(vocabulary), decoder_start_token_id=0, **sizes, **settings)
    model = T5ForConditionalGeneration(config)
    if settings.get("tie_word_embeddings") is False:
        model.lm_head.weight = torch.nn.Parameter(torch.randn_like(model.shared.weight))
    model.save_pretrained(folder)
    return str(folder)


def trained(options, folder, **changes):
    options = dataclasses.replace(options, output_dir=str(folder), **changes)
    translator.main(options)
    return options


def embedded(dataset, folder, **settings):
    embed.main(embed.EmbedOptions(dataset=str(dataset), output_dir=str(folder), **settings))
    return str(folder)


@pytest.fixture(scope="package")
def place(tmp_path_factory):
    return tmp_path_factory.mktemp("translation")


@pytest.fixture(scope="package")
def t5(place):
    return write_t5(place / "t5")


@pytest.fixture(scope="package")
def word_dataset(place):
    def rows(split, *rates):
        return [
            {
                "gloss": word,
                "video_id": f"{split}-{word}-{fps}",
                "signer_id": fps,
                "landmarks": signing([word], 0.3, fps)[0].to_dict(),
            }
            for word in WORDS
            for fps in rates
        ]

    splits = {"train": (15, 20), "validation": (18,), "test": (25,)}
    return write_words(place / "words", **{name: rows(name, *splits[name]) for name in splits})


@pytest.fixture(scope="package")
def stitching(place, word_dataset):
    (place / "sentences.txt").write_text("\n".join(SENTENCES))
    options = stitched.StitchOptions(
        words=word_dataset,
        sentences=str(place / "sentences.txt"),
        output_dir=str(place / "stitched"),
        family_variants=0,
        test_size=2,
        validation_size=3,
    )
    stitched.main(options)
    return options


@pytest.fixture(scope="package")
def word_stage(place, word_dataset, t5):
    options = TranslatorOptions(
        dataset=embedded(word_dataset, place / "embedded-words"),
        output_dir="",
        model_name_or_path=t5,
        lora_rank=4,
        lora_scale=2,
        dropout_rate=0,
        learning_rate=1e-2,
        max_steps=60,
        eval_steps=60,
        **QUICK,
    )
    return trained(options, place / "word-stage")


@pytest.fixture(scope="package")
def sentence_stage(place, stitching, word_stage):
    return trained(
        word_stage,
        place / "sentence-stage",
        dataset=embedded(stitching.output_dir, place / "embedded-sentences"),
        model_name_or_path=word_stage.output_dir,
        max_embeddings=4,
        max_steps=150,
        eval_steps=150,
    )
