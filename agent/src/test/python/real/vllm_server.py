"""conda-forge's vLLM with no accelerator: its API server, engine, scheduler and metrics, and a model that only sleeps.

It listens on loopback, at the port that is its first argument, and names its model sleeper. Other arguments go to vLLM.
A step takes 20 ms, and 0.2 ms more for each token of a prompt.
"""

import importlib.machinery
import json
import os
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

os.environ.update(VLLM_HOST_IP="127.0.0.1", VLLM_NO_USAGE_STATS="1", HF_HUB_OFFLINE="1", VLLM_USE_V1="1")


class Absent:
    """Fakes the modules that vLLM imports, and that neither a token nor a metric passes through."""

    NAMES = ("cv2", "mistral_common", "xgrammar", "prometheus_fastapi_instrumentator")

    def find_spec(self, name, *_):
        is_absent = name.partition(".")[0] in self.NAMES
        return importlib.machinery.ModuleSpec(name, self, is_package=True) if is_absent else None

    def create_module(self, spec):
        return mock.MagicMock(__path__=[], __spec__=spec)

    def exec_module(self, module):
        pass


sys.meta_path.append(Absent())

import vllm.platforms  # noqa: E402

import torch  # noqa: E402


class Platform(vllm.platforms.Platform):
    _enum = vllm.platforms.PlatformEnum.OOT
    device_name = device_type = "cpu"

    @classmethod
    def supports_v1(cls, model_config):
        return True

    @classmethod
    def is_async_output_supported(cls, enforce_eager):
        return False


vllm.platforms.current_platform = Platform()

import uvloop  # noqa: E402
from vllm.entrypoints.openai import api_server, cli_args  # noqa: E402
from vllm.model_executor.models import ModelRegistry  # noqa: E402
from vllm.utils import FlexibleArgumentParser  # noqa: E402
from vllm.v1.executor.abstract import Executor  # noqa: E402
from vllm.v1.kv_cache_interface import FullAttentionSpec  # noqa: E402
from vllm.v1.outputs import ModelRunnerOutput  # noqa: E402

CONFIG = {
    "architectures": ["Sleeper"],
    "model_type": "llama",
    "hidden_size": 128,
    "num_attention_heads": 2,
    "num_hidden_layers": 1,
    "vocab_size": 512,
    "max_position_embeddings": 4096,
}


class Sleeper(torch.nn.Module):
    """What vLLM needs to see of a model that generates text. It is never made."""

    def __init__(self, vllm_config, prefix=""): ...
    def forward(self, input_ids, positions): ...
    def compute_logits(self, hidden_states): ...


class SleepingExecutor(Executor):
    """Unlike vLLM's own, it starts no process group, which would listen on every interface."""

    supported_tasks = ("generate",)

    def _init_executor(self):
        self._prompts = {}

    def collective_rpc(self, *_, **__):
        return [None]

    def check_health(self):
        pass

    def get_kv_cache_specs(self):
        return [{"layer": FullAttentionSpec(self.cache_config.block_size, 1, 1, torch.float16, False)}]

    def determine_available_memory(self):
        return [1 << 20]

    def execute_model(self, step):
        cached, scheduled = step.scheduled_cached_reqs, step.num_scheduled_tokens
        computed = dict(zip(cached.req_ids, cached.num_computed_tokens))
        for request in step.scheduled_new_reqs:
            self._prompts[request.req_id] = len(request.prompt_token_ids)
            computed[request.req_id] = request.num_computed_tokens
        if scheduled:
            time.sleep(0.02 + 0.0002 * sum(count for count in scheduled.values() if count > 1))
        ids = list(scheduled)
        tokens = [[7] if computed[each] + scheduled[each] >= self._prompts[each] else [] for each in ids]
        return ModelRunnerOutput(ids, {each: index for index, each in enumerate(ids)}, tokens, None, {}, [])


ModelRegistry.register_model("Sleeper", Sleeper)
with tempfile.TemporaryDirectory() as folder:
    model = os.path.join(folder, "sleeper")
    os.mkdir(model)
    Path(model, "config.json").write_text(json.dumps(CONFIG))
    arguments = cli_args.make_arg_parser(FlexibleArgumentParser()).parse_args(
        [
            *("--model", model, "--served-model-name", "sleeper", "--skip-tokenizer-init", "--block-size", "16"),
            *("--host", "127.0.0.1", "--port", *sys.argv[1:]),
        ]
    )
    arguments.distributed_executor_backend = SleepingExecutor
    uvloop.run(api_server.run_server(arguments))
