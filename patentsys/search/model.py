"""The sentence model that turns a text into a vector. It needs the `semantic` extra."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from patentsys.errors import PatentsysError, UsageError
from patentsys.reporting import Reporter
from patentsys.search.gists import Floats, unit
from patentsys.store.gist import keywords

HUB_MODEL = "Xenova/all-MiniLM-L6-v2"
NETWORK, TOKENIZER = "model.onnx", "tokenizer.json"
_NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", NETWORK, f"onnx/{NETWORK}")
_TOKENS = 128  # the length that the model was trained on
_running: dict[str, tuple[Any, Any]] = {}


@dataclass(frozen=True)
class Model:
    """It holds its files' content, so that it can travel to a cluster's workers."""

    name: str  # a hash of that content: vectors of different models never mix
    network: bytes = field(repr=False)
    tokenizer: bytes = field(repr=False)

    def embed(self, texts: Sequence[str]) -> Floats:
        """A vector of length 1 for each text, from two readings: as prose, and as keywords.

        A patent repeats itself so much that the prose alone would use up the model's length before it has said all.
        """
        cut = [text[: 40 * _TOKENS] for text in texts]
        return unit(np.array([self._read(text) + self._read(" ".join(keywords(text).values())) for text in cut]))

    def _read(self, text: str) -> Floats:
        """One at a time: in a batch, a quantized model would let texts affect one another."""
        session, tokenizer = _running.get(self.name) or _running.setdefault(self.name, self._start())
        ids = np.array([tokenizer.encode(text).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return unit(session.run(None, {entry.name: given[entry.name] for entry in session.get_inputs()})[0][0].mean(0))

    def _start(self) -> tuple[Any, Any]:
        import onnxruntime
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_buffer(self.tokenizer)
        tokenizer.no_padding()
        tokenizer.enable_truncation(_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # processes divide the work better
        return onnxruntime.InferenceSession(self.network, options, providers=["CPUExecutionProvider"]), tokenizer


def is_installed() -> bool:
    return all(map(find_spec, ("onnxruntime", "tokenizers")))


def from_folder(folder: Path) -> Model:
    networks = [folder / name for name in _NETWORKS if (folder / name).is_file()]
    if not networks or not (folder / TOKENIZER).is_file():
        raise UsageError(f"{folder} is not a model's folder, which holds {TOKENIZER} and {' or '.join(_NETWORKS)}.")
    return _tried(networks[0], folder / TOKENIZER)


def from_hub(reporter: Reporter, *, offline: bool) -> Model:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    names = _NETWORKS[0], TOKENIZER
    files = [try_to_load_from_cache(HUB_MODEL, name) for name in names]
    if not all(isinstance(file, str) for file in files):
        host = urlsplit(os.environ.get("HF_ENDPOINT", "https://huggingface.co")).hostname
        other_way = "Give a folder that holds it with --model."
        if offline:
            raise PatentsysError(f"The model {HUB_MODEL} is at {host}, and this run makes no request. {other_way}")
        reporter.note(f"Downloading the model {HUB_MODEL} (24 MB) from {host}.")
        try:
            files = [hf_hub_download(HUB_MODEL, name, token=False) for name in names]
        except Exception as error:  # the client passes on the errors of whichever HTTP library it uses
            raise PatentsysError(f"Cannot download the model from {host}: {error} {other_way}") from error
    return _tried(*(Path(str(file)) for file in files))


def _tried(network: Path, tokenizer: Path) -> Model:
    content = network.read_bytes(), tokenizer.read_bytes()
    model = Model(sha256(b"".join(content)).hexdigest()[:16], *content)
    try:
        _, _ = model.embed(["A trial."]).shape
    except Exception as error:  # neither library has a common class for its errors
        raise UsageError(f"{network} is not a sentence model that can be run: {error}") from error
    return model
