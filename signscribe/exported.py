"""Running an ONNX export, without PyTorch."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from signscribe.errors import ModelError

GRAPH_FILE = "model.onnx"


class Graph:
    """One `.onnx` file. Threads may share it."""

    def __init__(self, path: Path) -> None:
        import onnxruntime  # not before the package has turned its telemetry off

        self._path = path
        onnxruntime.disable_telemetry_events()
        settings = onnxruntime.SessionOptions()
        # Waiting threads would take a core from the tracker.
        settings.add_session_config_entry("session.force_spinning_stop", "1")
        try:
            self._session = onnxruntime.InferenceSession(path, settings, ["CPUExecutionProvider"])
        except Exception as error:  # its errors share no narrower base class
            raise ModelError(f"{path} is damaged: {str(error).splitlines()[0]}") from error

    def __call__(self, inputs: Mapping[str, np.ndarray]) -> list[np.ndarray]:
        try:
            return self._session.run(None, inputs)
        except Exception as error:
            raise ModelError(
                f"{self._path} cannot be run: {' '.join(str(error).split())}"
            ) from error
