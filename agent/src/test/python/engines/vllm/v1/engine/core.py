"""A stand-in for vLLM V1's engine, with its names: overlapped scheduling, chunked prefill, lanes and preemption."""

import collections
import enum
import os
import time
from importlib import metadata
from types import SimpleNamespace as Record


class FinishReason(enum.IntEnum):
    STOP = 0


class Request:
    def __init__(self, request_id, prompt_tokens, max_tokens):
        self.request_id, self.prompt_tokens, self.max_tokens = request_id, prompt_tokens, max_tokens
        self.computed = self.scheduled_outputs = self.outputs = 0
        self.is_new = True
        self.is_preempted = False


def plan_of(counts, new, finished):
    return Record(
        num_scheduled_tokens=counts,
        total_num_scheduled_tokens=sum(counts.values()),
        scheduled_new_reqs=new,
        scheduled_spec_decode_tokens={},
        **{os.environ.get("FINISHED_FIELD", "finished_req_ids"): finished},
    )


class Scheduler:
    def __init__(self, chunk=None):
        """With a chunk, prompts share steps with decode. Without one a step is all prefill or all decode."""
        self.chunk, self.requests, self.finished = chunk, {}, set()

    def add_request(self, request):
        self.requests[request.request_id] = request

    def finish_requests(self, name):
        del self.requests[name]
        self.finished.add(name)

    def has_unfinished_requests(self):
        return bool(self.requests)

    def has_requests(self):
        return bool(self.requests or self.finished)

    def schedule(self, throttle_prefills=False):
        live = [each for each in self.requests.values() if not each.is_preempted]
        prompts = [each for each in live if each.computed < each.prompt_tokens]
        counts, new, sampled = {}, [], set()
        for each in live if self.chunk or not prompts else prompts:
            if each.scheduled_outputs < each.max_tokens:
                counts[each.request_id] = max(1, min(each.prompt_tokens - each.computed, self.chunk or 1 << 30))
                new += [Record(req_id=each.request_id)] * each.is_new
                each.computed, each.is_new = each.computed + counts[each.request_id], False
                if each.computed >= each.prompt_tokens:
                    each.scheduled_outputs += 1
                    sampled.add(each.request_id)
        plan, self.finished = plan_of(counts, new, self.finished), set()
        plan.sampled = sampled
        return plan

    def update_from_output(self, scheduler_output, model_runner_output):
        outputs = []
        for name in scheduler_output.sampled & self.requests.keys():
            request = self.requests[name]
            request.outputs += 1
            is_last = request.outputs == request.max_tokens
            outputs.append(
                Record(request_id=name, new_token_ids=[7], finish_reason=FinishReason.STOP if is_last else None)
            )
            if is_last:
                self.finish_requests(name)
        return {client: Record(outputs=outputs[client::2]) for client in range(2)}


class LaneCoordinator:
    """It is no Scheduler, and calls one for each lane."""

    def __init__(self):
        self._lanes, self._added = [Scheduler(), Scheduler()], 0

    def add_request(self, request):
        self._added += 1
        self._lanes[self._added % 2].add_request(request)

    def has_unfinished_requests(self):
        return any(lane.has_unfinished_requests() for lane in self._lanes)

    def has_requests(self):
        return any(lane.has_requests() for lane in self._lanes)

    def schedule(self):
        first, second = parts = [lane.schedule() for lane in self._lanes]
        plan = plan_of(
            first.num_scheduled_tokens | second.num_scheduled_tokens,
            first.scheduled_new_reqs + second.scheduled_new_reqs,
            first.finished_req_ids | second.finished_req_ids,
        )
        plan.parts = parts
        return plan

    def update_from_output(self, scheduler_output, model_runner_output):
        results = [lane.update_from_output(part, None) for lane, part in zip(self._lanes, scheduler_output.parts)]
        return dict(enumerate(batch for result in results for batch in result.values()))


class EngineCore:
    def __init__(self, scheduler, make_executor, overlap=0):
        for plugin in metadata.entry_points(group="vllm.general_plugins"):
            plugin.load()()
        self.vllm_config = Record(model_config=Record(model="made-up/tiny"))
        self.execute, self.scheduler = make_executor(), scheduler
        self.overlap, self.queue, self.step_fn = overlap, collections.deque(), self.step

    def add_request(self, request, request_wave=0):
        self.scheduler.add_request(request)

    def step(self):
        """As with Tenstorrent's plugin, a step that is scheduled ahead runs before the last one's result is taken."""
        if self.scheduler.has_requests():
            self.queue.append(self.scheduler.schedule())
            self.execute(self.queue[-1].num_scheduled_tokens)
            if len(self.queue) <= self.overlap:
                return {}, time.monotonic()
        return self.scheduler.update_from_output(self.queue.popleft(), model_runner_output=None), time.monotonic()
