"""A trained model's card."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any, Literal, NamedTuple

from huggingface_hub import EvalResult, ModelCard, ModelCardData

from model_cards.dataset import facts_of
from model_cards.rendering import render
from signscribe.files import replacing

Task = Literal["words", "sentences"]
HUB_TASKS = {"words": "video-classification", "sentences": "translation"}
HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")

# Each metric's type on the Hub, and its name for people. Any other is shown as it is given.
METRICS = {
    "top1": ("accuracy", "top-1 accuracy"),
    "top5": ("top-5-accuracy", "top-5 accuracy"),
    "f1": ("f1", "macro F1"),
    "bleu": ("bleu", "BLEU"),
    "chrf": ("chrf", "chrF"),
    "shuffled_bleu": ("shuffled-bleu", "BLEU with the videos shuffled"),
    "joined_bleu": ("joined-bleu", "BLEU of the encoder's words, joined"),
    "joined_accuracy": ("encoder-accuracy", "top-1 accuracy of the encoder alone"),
}

# Where a run was kept says nothing of the model.
UNSHOWN_SETTINGS = re.compile(r"output_dir|^resume_from|hub|^public$|^report_to$|_workers$")


class Result(NamedTuple):
    split: str
    metrics: Mapping[str, float]  # accuracies are shares of 1
    clips: int
    dataset: str | None = None  # a name for people; default: the dataset that was trained on


def write_model_card(
    folder: Path,
    task: Task,
    dataset: str,
    results: Sequence[Result],
    *,
    extra_datasets: Sequence[str] = (),
    labels: Sequence[str] | None = None,
    base_model: str | None = None,
    description: str = "",
    limits: Sequence[str] = (),
    settings: Mapping[str, Any] | None = None,
    hub_id: str | None = None,
    name: str | None = None,
    license: str = "other",
) -> None:
    """Write `folder/README.md`. The datasets, each a folder or a Hub id, give the credits."""
    facts, *others = map(facts_of, [dataset, *extra_datasets])
    credits = dict.fromkeys(credit for each in (facts, *others) for credit in each.credits)
    facts = replace(facts, credits=list(credits))
    name = name or (hub_id or folder.resolve().name).rpartition("/")[2]
    scores = [
        EvalResult(
            task_type=HUB_TASKS[task],
            dataset_type=re.sub(
                r"[^\w./-]+", "-", result.dataset or hub_id_of(dataset) or facts.name
            ),
            dataset_name=result.dataset or facts.name,
            dataset_split=result.split,
            metric_type=METRICS.get(metric, (metric, metric))[0],
            metric_name=METRICS.get(metric, (metric, metric))[1],
            metric_value=round(float(value), 4),
        )
        for result in results
        for metric, value in result.metrics.items()
    ]
    metadata = ModelCardData(
        model_name=name,
        language=["ase", "en"] if facts.credits else None,
        license=license,
        library_name="transformers",
        pipeline_tag=HUB_TASKS[task],
        base_model=hub_id_of(base_model),
        datasets=list(filter(hub_id_of, [dataset, *extra_datasets])) or None,
        tags=["sign-language", "signscribe"],
        eval_results=scores or None,
    )
    shown = {
        key: _without_paths(value)
        for key, value in (settings or {}).items()
        if value is not None and not UNSHOWN_SETTINGS.search(key)
    }
    card = render(
        ModelCard,
        "model.md.jinja",
        metadata,
        name=name,
        task=task,
        facts=facts,
        trained_on=[each.name for each in (facts, *others)],
        results=[result for result in results if result.metrics],
        metric_names={metric: names[1] for metric, names in METRICS.items()},
        labels=labels,
        base_model=_without_paths(base_model),
        description=description,
        limits=limits,
        settings=shown,
        hub_id=hub_id_of(hub_id),
        license=license,
    )
    with replacing(folder / "README.md") as draft:
        card.save(draft)


def hub_id_of(name: str | None) -> str | None:
    """The name, unless it is a path on this machine."""
    return name if name and HUB_ID.fullmatch(name) and not Path(name).exists() else None


def _without_paths(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return ", ".join(str(_without_paths(item)) for item in value)
    if isinstance(value, str) and not hub_id_of(value):
        return PureWindowsPath(value).name  # it knows both kinds of slash
    return value
