"""Uploading a folder to the Hub, with one clear line for each way in which that fails."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import httpx2
from huggingface_hub import HfApi, errors

from signscribe.errors import SignscribeError


@dataclass(frozen=True)
class HubRepo:
    api: HfApi
    id: str
    kind: str  # model, dataset or space

    @classmethod
    def prepare(cls, name: str, kind: str, *, private: bool, **settings: Any) -> Self:
        """Check the token, make the repo and check that it takes writes, before the long work."""
        api = HfApi()
        with _explained(f"Cannot push to {name}"):
            api.whoami()
            repo_id = api.create_repo(
                name, repo_type=kind, private=private, exist_ok=True, **settings
            ).repo_id
            api.auth_check(repo_id, repo_type=kind, write=True)
            if private and not api.repo_info(repo_id, repo_type=kind).private:
                raise SignscribeError(
                    f"{repo_id} exists and is public: choose another name, or pass --public"
                )
        return cls(api, repo_id, kind)

    def upload(
        self,
        folder: Path,
        message: str,
        patterns: Sequence[str] = ("*",),
        *,
        ignore: Sequence[str] = (),
        replace: Sequence[str] = (),
    ) -> None:
        """Commit the files that match `patterns`, and drop others there that match `replace`."""
        with _explained(f"The push to {self.id} failed. {folder} is whole, so run this again"):
            self.api.upload_folder(
                repo_id=self.id,
                repo_type=self.kind,
                folder_path=folder,
                commit_message=message,
                allow_patterns=list(patterns),
                ignore_patterns=list(ignore),
                delete_patterns=list(replace) or None,
            )


@contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except errors.LocalTokenNotFoundError as error:
        raise SignscribeError(f"{what}: run `hf auth login`, or set HF_TOKEN") from error
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        reason = {401: "the token is not valid", 403: "the token may not write there"}.get(
            status, f"the Hub answered {status} {error.server_message or ''}".strip()
        )
        raise SignscribeError(f"{what}: {' '.join(reason.split())}") from error
    except (httpx2.TransportError, errors.OfflineModeIsEnabled) as error:
        raise SignscribeError(f"{what}: the Hub cannot be reached") from error
    except errors.HFValidationError as error:
        raise SignscribeError(f"{what}: {error}") from error
