"""Publish the app as a Space."""

import shutil
import tempfile
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from huggingface_hub import SpaceCard, SpaceCardData

import signscribe
from model_cards.model import hub_id_of
from model_cards.publishing import HubRepo
from model_cards.rendering import render
from signscribe.errors import SignscribeError
from signscribe.options import option, required, run

PYTHON_VERSION = "3.14"
PACKAGE = Path(signscribe.__file__).parent
UNWANTED = shutil.ignore_patterns("__pycache__", ".*")


@dataclass(kw_only=True)
class SpaceOptions:
    space_id: str = required("such as me/signscribe")
    model: list[str] | None = option(None, "Hub ids; default: the model that ships")
    translator: str | None = option(None, "a Hub id")
    public: bool = option(False, "let anybody open the Space")
    overwrite: bool = option(False, "replace another app that the Space holds")

    @property
    def hub_ids(self) -> list[str]:
        return [*(self.model or ()), *filter(None, [self.translator])]


def write_space(folder: Path, options: SpaceOptions) -> None:
    """All that the app runs from. A Space installs the requirements before it has the code."""
    shutil.copytree(PACKAGE, folder / PACKAGE.name, ignore=UNWANTED)
    for name in ("app.py", "requirements.txt", "LICENSE"):
        shutil.copyfile(PACKAGE.parent / name, folder / name)
    card = SpaceCardData(
        title="Signscribe",
        emoji="🤟",
        short_description="American Sign Language video into English",
        sdk="gradio",
        sdk_version=metadata.version("gradio"),
        python_version=PYTHON_VERSION,
        app_file="app.py",
        license="apache-2.0",
        models=options.hub_ids or None,
        tags=["sign-language"],
    )
    render(SpaceCard, "space.md.jinja", card).save(folder / "README.md")


def main(options: SpaceOptions) -> None:
    for name in options.hub_ids:
        if not hub_id_of(name):
            raise SignscribeError(f"A Space loads models by Hub id, so push {name} first")
    if not (PACKAGE.parent / "app.py").is_file():
        raise SignscribeError("Publish from a clone of Signscribe, installed with `pip install -e`")
    repo = HubRepo.prepare(
        options.space_id, "space", private=not options.public, space_sdk="gradio"
    )
    held = repo.files()
    if "app.py" in held and f"{PACKAGE.name}/__init__.py" not in held and not options.overwrite:
        raise SignscribeError(f"{repo.id} holds another app: choose another, or pass --overwrite")
    variables = {"MODEL": ",".join(options.model or ()), "TRANSLATOR": options.translator}
    repo.set_variables({f"SIGNSCRIBE_{key}": value for key, value in variables.items() if value})
    with tempfile.TemporaryDirectory() as folder:
        write_space(Path(folder), options)
        repo.upload(Path(folder), "Publish the app", replace=[f"{PACKAGE.name}/*"])
    print(f"Pushed to {repo.id}")


if __name__ == "__main__":
    run(main, SpaceOptions)
