"""Opening a dataset that is already built."""

import datasets

from signscribe.errors import SignscribeError


def open_dataset(name: str) -> datasets.DatasetDict:
    try:
        return datasets.load_dataset(name)
    except (OSError, ValueError, datasets.exceptions.DatasetsError) as error:
        reason = str(error.__cause__ or error).partition("\n")[0]
        raise SignscribeError(f"{name} cannot be opened as a dataset: {reason}") from error
