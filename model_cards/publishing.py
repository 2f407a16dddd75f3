"""Uploading a folder to the Hub, with one clear line for each way in which that fails."""

from collections.abc import Iterator, Mapping, Sequence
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

    def files(self) -> list[str]:
        with _explained(f"Cannot read {self.id}"):
            return self.api.list_repo_files(self.id, repo_type=self.kind)

    def set_variables(self, variables: Mapping[str, str]) -> None:
        """A Space's environment."""
        with _explained(f"Cannot set the variables of {self.id}"):
            for key, value in variables.items():
                self.api.add_space_variable(self.id, key, value)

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
        with _explained(f"The push to {self.id} failed, and the same command tries it again"):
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
    except (ValueError, RuntimeError) as error:  # a bad name or card, or a large file's upload
        raise SignscribeError(f"{what}: {' '.join(str(error).split())}") from error
