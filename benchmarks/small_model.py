"""Serve a small real chat model with llama.cpp, for the tests and benchmarks that need one.

    python benchmarks/small_model.py --port 8080

It needs `llama-server` on PATH. The first start downloads SmolLM2 (Hugging Face, Apache 2.0) and rewrites its weights
in llama.cpp's format.
"""

import argparse
import json
import os
import signal
import socket
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import gguf
import numpy as np
import safetensors
from huggingface_hub import snapshot_download
from huggingface_hub.constants import HF_HOME

SLOTS = 2
CONTEXT = 4096


def model_file(size: str) -> Path:
    """The GGUF file of SmolLM2-Instruct at this size, made if need be."""
    name = f"SmolLM2-{size}-Instruct"
    file = Path(HF_HOME) / "gguf" / f"{name}.gguf"
    if not file.exists():
        wanted = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
        source = Path(snapshot_download(f"HuggingFaceTB/{name}", allow_patterns=wanted))
        file.parent.mkdir(parents=True, exist_ok=True)
        _convert(source, draft := file.with_suffix(f".{os.getpid()}"))  # Two tests may be doing this at once.
        draft.replace(file)
    return file


def _convert(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    layers, width = config["num_hidden_layers"], config["hidden_size"]
    head = width // config["num_attention_heads"]
    writer = gguf.GGUFWriter(target, "llama")
    for key, value in {
        "block_count": layers,
        "context_length": config["max_position_embeddings"],
        "embedding_length": width,
        "feed_forward_length": config["intermediate_size"],
        "attention.head_count": config["num_attention_heads"],
        "attention.head_count_kv": config["num_key_value_heads"],
    }.items():
        writer.add_uint32(f"llama.{key}", value)
    writer.add_float32("llama.rope.freq_base", config["rope_theta"])
    writer.add_float32("llama.attention.layer_norm_rms_epsilon", config["rms_norm_eps"])

    vocabulary = gguf.BpeVocab(source)
    tokens, _, kinds = zip(*vocabulary.all_tokens(), strict=True)
    control = {token["id"] for token in json.loads((source / "tokenizer.json").read_bytes())["added_tokens"]}
    writer.add_tokenizer_model(vocabulary.tokenizer_model)
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if n in control else kind for n, kind in enumerate(kinds)])
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer, quiet=True)

    # Transformers keeps the two members of each rotary pair half a head apart, and llama.cpp keeps them together.
    paired = np.column_stack([np.arange(head // 2), np.arange(head // 2, head)]).ravel()
    names = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, layers)
    for name, stored in safetensors.deserialize((source / "model.safetensors").read_bytes()):
        weights = gguf.dequantize(np.frombuffer(stored["data"], np.uint8), gguf.GGMLQuantizationType.BF16)
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            weights = weights.reshape(-1, head, width)[:, paired]
        kind = gguf.GGMLQuantizationType["Q8_0" if len(stored["shape"]) == 2 else "F32"]
        packed = gguf.quantize(weights.reshape(stored["shape"]), kind)
        writer.add_tensor(names.get_name(name, [".weight"]), packed, raw_dtype=kind)
    for write in (writer.write_header_to_file, writer.write_kv_data_to_file, writer.write_tensors_to_file):
        write()
    writer.close()


@contextmanager
def llama_server(size: str = "135M", port: int = 0, threads: int = 1) -> Iterator[str]:
    """Run the server on loopback, and give its base URL once it answers."""
    with socket.create_server(("127.0.0.1", port)) as free:
        port = free.getsockname()[1]
    options = {"model": model_file(size), "port": port, "parallel": SLOTS, "ctx-size": SLOTS * CONTEXT}
    command = ["llama-server", "--host", "127.0.0.1", "--threads", str(threads), "--log-disable"]
    with subprocess.Popen(
        command + [part for key, value in options.items() for part in (f"--{key}", str(value))]
    ) as server:
        try:
            while not _answers(port):
                if server.poll() is not None:
                    raise RuntimeError(f"llama-server exited with status {server.returncode}")
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def _answers(port: int) -> bool:
    with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/health", timeout=5):
        return True
    return False


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--size", choices=["135M", "360M", "1.7B"], default="135M")
    parser.add_argument("--port", type=int, default=8080)
    parser.add_argument("--threads", type=int, default=2)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Stop llama-server too, as on Ctrl-C.
    with llama_server(**vars(parser.parse_args())) as url, suppress(KeyboardInterrupt):
        print(f"Serving at {url}", flush=True)
        while True:
            time.sleep(60)
