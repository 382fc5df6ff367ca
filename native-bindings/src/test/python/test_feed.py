from __future__ import annotations

import random
from collections import Counter, deque
from typing import Any, Iterable, cast
from unittest import mock

from support import ID_WRAP, ClockedTest, call, record, trace

from ttcensus._naming import Role
from ttcensus._process import Feature
from ttcensus._ttnn.feed import Feed, Launches
from ttcensus._ttnn.realtime import Record
from ttcensus._ttnn.sink import Sink
from ttcensus._ttnn.source import Delivery, Facts, Source
from ttcensus._ttnn.work import NO_WORK, Ending, Group, Program, Work


class RecordingSink:
    """Keeps what would go to the probe. Ops are named by their family."""

    def __init__(self) -> None:
        self.role: Role | None = None
        self.timed: list[tuple[str, float]] = []
        self.starts: list[tuple[int, float]] = []
        self.untimed: Counter[str] = Counter()
        self.lost: Counter[bytes] = Counter()
        self.roles: dict[str, Role | None] = {}
        self.steps: list[tuple[int, float | None, int]] = []
        """Each step's tokens and seconds, and how many ops had been written before it."""
        self.facts: dict[str, str] = {}

    def ops(self) -> int:
        return len(self.timed) + sum(self.untimed.values())

    def select(self, role: Role) -> None:
        self.role = role

    def record(self, chip: int, program: Program, start: float, seconds: float) -> None:
        self.timed.append((program.family, seconds))
        self.starts.append((chip, start))
        self.roles[program.family] = self.role

    def record_untimed(self, _chip: int, program: Program, count: int) -> None:
        self.untimed[program.family] += count
        self.roles[program.family] = self.role

    def lose(self, reason: bytes, count: int) -> None:
        self.lost[reason] += count

    def record_step(self, _role: Role, tokens: int, seconds: float | None) -> None:
        self.steps.append((tokens, seconds, self.ops()))

    def record_late_step(self, role: Role, ending: Ending) -> None:
        self.record_step(role, ending.tokens, ending.seconds)

    def state(self, facts: dict[str, str]) -> None:
        self.facts.update(facts)


class ScriptedSource(Source):
    def __init__(self, times: str) -> None:
        super().__init__(Facts(times))
        self.is_streamed = times == "realtime_profiler"
        self.deliveries: list[Delivery] = []
        self.awaited_records = 0
        self.is_closed = False

    def take(self) -> Iterable[Delivery]:
        taken, self.deliveries = self.deliveries, []
        return taken

    def account(self, _cpu_seconds: float, awaited_records: int) -> None:
        self.awaited_records = awaited_records

    def close(self) -> None:
        self.is_closed = True


def closed(role: Role = Role.DECODE, *, is_sampled: bool = True) -> Group:
    return Group(role, is_sampled=is_sampled, is_closed=True)


class FeedCase(ClockedTest):
    """The test polls the feed itself. The feed's thread runs only in `finish`."""

    times = "realtime_profiler"

    def setUp(self) -> None:
        super().setUp()
        self.warnings: list[str] = []
        for module in ("ttcensus._ttnn.feed", "ttcensus._process"):
            patch = mock.patch(f"{module}.warn", self.warnings.append)
            patch.start()
            self.addCleanup(patch.stop)
        self.new_feed()

    def new_feed(self) -> None:
        self.source, self.sink = ScriptedSource(self.times), RecordingSink()
        self.settled_id = 0
        self.ticks: list[bool] = []
        launches: deque[Launches] = deque()
        sink, timing = cast(Sink, self.sink), Feature("ops are no longer timed")
        self.feed = Feed(self.source, sink, launches, lambda: self.settled_id, self.ticks.append, timing)

    def launch(self, first_id: int, work: Work, group: Group | None = None, unclaimed: int = 0) -> None:
        self.feed.launches.append((first_id, work, group or closed(), unclaimed))

    def deliver(self, *records: Record, **details: Any) -> None:
        self.source.deliveries.append(Delivery(records, **details))

    def poll(self, after_seconds: float = 0.25) -> None:
        """By default after long enough for untimed ops to be written."""
        self.now += after_seconds
        self.feed.poll()

    def finish(self) -> None:
        # Started once it has been asked to stop, the thread makes only its final polls.
        stop = self.feed._stopping.set
        with mock.patch.object(self.feed._stopping, "set", lambda: (stop(), self.feed.start())):
            self.feed.finish()


class RealtimeFeedTest(FeedCase):
    def test_a_group_is_written_once_when_all_its_records_have_come(self) -> None:
        self.launch(10, call("a b"), closed(Role.PREFILL))
        self.deliver(record(10, 0, 1))
        self.poll()
        self.assertEqual((self.sink.ops(), self.source.awaited_records), (0, 2))
        self.deliver(record(11, 10, 2))
        self.poll()
        self.poll()
        self.assertEqual(self.sink.timed, [("a", 1), ("b", 2)])
        self.assertEqual(self.sink.roles, {"a": Role.PREFILL, "b": Role.PREFILL})
        self.assertEqual((self.sink.ops(), self.source.awaited_records), (2, 0))

    def test_starts_count_from_the_groups_first_op_on_each_chip(self) -> None:
        self.launch(9, call("z", chips=(0, 1)))
        self.launch(10, call("a b", chips=(0, 1)))
        self.deliver(record(9, 0, 1), record(10, 50, 1), record(11, 53, 1))
        self.deliver(record(9, 0, 1, 1), record(10, 70, 1, 1), record(11, 75, 1, 1))
        self.poll()
        self.assertEqual(self.sink.starts[2:], [(0, 0), (0, 3), (1, 0), (1, 5)])

    def test_an_open_group_waits_and_counts_under_its_final_role(self) -> None:
        group = Group(Role.DECODE, is_sampled=True)
        self.launch(10, call("a"), group)
        self.deliver(record(10, 0, 1))
        self.poll()
        self.assertEqual(self.sink.ops(), 0)
        group.role, group.is_closed = Role.OTHER, True
        self.poll()
        self.assertEqual(self.sink.roles, {"a": Role.OTHER})

    def test_a_group_that_is_not_sampled_is_counted_on_each_chip_without_times(self) -> None:
        work, group = trace("a b a", chips=(0, 1)), closed(is_sampled=False)
        self.launch(10, work, group)
        self.launch(10, work, group)
        self.deliver(record(10, 0, 1))
        self.poll()
        self.assertEqual((self.sink.timed, self.sink.untimed), ([], {"a": 8, "b": 4}))

    def test_records_are_held_until_the_call_that_launched_them_has_returned(self) -> None:
        self.settled_id = 10
        self.deliver(record(10, 0, 1), next_id=11)
        self.poll()
        self.launch(10, call("a"))
        self.settled_id = 11
        self.poll()
        self.assertEqual(self.sink.timed, [("a", 1)])

    def test_programs_of_no_known_call_are_lost_as_unjoined(self) -> None:
        self.launch(10, call("a"), unclaimed=3)
        self.poll()
        self.assertEqual((self.sink.lost, self.sink.role), ({b"unjoined": 3}, Role.OTHER))

    def test_dropped_records_count_as_lost_and_not_as_untimed(self) -> None:
        work = trace("a b")
        self.launch(10, work)
        self.launch(10, work)
        self.deliver(record(10, 20, 3), record(11, 30, 4), dropped=2)
        self.poll()
        self.assertEqual(self.sink.timed, [("a", 3), ("b", 4)])
        self.assertEqual((self.sink.lost, self.sink.untimed), ({b"source_lost": 2}, {}))

    def test_a_gap_in_the_records_leaves_a_shared_id_untimed(self) -> None:
        group = closed()
        self.launch(10, trace("a b"), group)
        self.launch(ID_WRAP + 11, call("x"), group)
        self.deliver(record(10, 0, 1), record(11, 10, 2), record(11, 20, 3), is_after_gap=True)
        self.poll()
        self.assertEqual((self.sink.timed, self.sink.untimed), ([("a", 1)], {"b": 1, "x": 1}))

    def test_a_missing_record_is_awaited_for_as_long_as_nothing_else_runs(self) -> None:
        self.launch(10, call("a b"))
        self.deliver(record(10, 0, 1))
        self.poll()
        self.poll(after_seconds=3600)
        self.deliver(record(11, 10, 2))
        self.poll()
        self.assertEqual(self.sink.timed, [("a", 1), ("b", 2)])

    def test_a_missing_record_is_given_up_half_a_second_after_later_work_is_reported(self) -> None:
        self.launch(10, call("a b"))
        self.launch(12, call("c"))
        self.deliver(record(10, 0, 1), record(12, 20, 3))
        self.poll()
        self.poll(after_seconds=0.4)
        self.assertEqual(self.sink.timed, [("c", 3)])
        self.poll()
        self.assertEqual((self.sink.timed, self.sink.untimed), ([("c", 3), ("a", 1)], {"b": 1}))

    def test_each_record_of_a_group_restarts_its_timeout(self) -> None:
        self.launch(10, call("a b"))
        self.launch(12, call("c"))
        self.deliver(record(12, 20, 3))
        self.poll()
        self.deliver(record(10, 0, 1))
        self.poll(after_seconds=0.4)
        self.poll(after_seconds=0.4)
        self.deliver(record(11, 10, 2))
        self.poll()
        self.assertEqual(self.sink.timed, [("c", 3), ("a", 1), ("b", 2)])

    def test_records_dropped_long_ago_do_not_explain_a_later_missing_one(self) -> None:
        self.launch(10, call("a"))
        self.deliver(dropped=5)
        self.poll()
        self.launch(11, call("b"))
        self.finish()
        self.assertEqual((self.sink.lost, self.sink.untimed), ({b"source_lost": 1}, {"b": 1}))

    def test_a_step_without_ops_is_written_and_is_no_sign_of_a_silent_profiler(self) -> None:
        group = closed()
        group.ending = Ending(1, 0.5, -1, self.now)
        self.launch(0, NO_WORK, group)
        self.poll()
        self.assertEqual((self.sink.steps, self.warnings), ([(1, 0.5, 0)], []))

    def test_a_chip_that_sent_nothing_in_a_short_run_is_named_at_the_end(self) -> None:
        self.launch(10, trace("a", chips=(0, 1)))
        self.deliver(record(10, 0, 1))
        self.finish()
        self.assertEqual(len(self.warnings), 1)
        self.assertIn("chips [1]", self.warnings[0])

    def test_a_record_of_untimed_work_also_shows_that_later_work_has_run(self) -> None:
        self.launch(10, call("a"))
        self.launch(11, call("b"), closed(is_sampled=False))
        self.poll()
        self.deliver(record(11, 0, 1))
        self.poll()
        self.poll(after_seconds=0.6)
        self.assertEqual(self.sink.untimed, {"a": 1, "b": 1})

    def test_a_profiler_that_sends_nothing_is_reported_once_and_trusted_when_it_resumes(self) -> None:
        for first_id in (10, 11, 12):
            self.launch(first_id, call("a"))
            self.poll(after_seconds=11)
        self.assertEqual((self.sink.untimed, self.sink.facts["times"]), ({"a": 3}, "none"))
        self.assertEqual(len(self.warnings), 1)
        self.assertIn("has sent nothing", self.warnings[0])
        self.deliver(record(12, 0, 1))
        self.poll()
        self.launch(13, call("b"))
        self.deliver(record(13, 10, 2))
        self.poll()
        self.assertEqual((self.sink.timed, self.sink.facts["times"]), ([("b", 2)], "realtime_profiler"))

    def test_a_chip_that_sends_nothing_is_named_once_after_16_runs(self) -> None:
        work = trace("a", chips=(0, 1))
        for run in range(40):
            self.launch(10, work)
            self.deliver(record(10, 10 * run, 1))
            self.poll(after_seconds=1)
            if run == 15:
                self.assertEqual(self.warnings, [])
        self.assertEqual(len(self.warnings), 1)
        self.assertIn("chips [1]", self.warnings[0])

    def test_a_marked_step_is_written_after_its_result_is_read_and_after_all_its_ops(self) -> None:
        group = closed()
        group.is_unfinished = True
        self.launch(ID_WRAP, call("unreported a"), group)
        self.deliver(record(1, 0, 1))
        self.poll()
        self.assertEqual(self.sink.steps, [])
        group.is_unfinished, group.ending = False, Ending(32, 0.5, 100, self.now)
        self.poll(after_seconds=0.01)
        self.assertEqual(self.sink.steps, [(32, 0.5, 2)])

    def test_a_step_that_ends_during_a_poll_is_written_once_with_its_last_launches(self) -> None:
        group = closed()
        self.launch(0, NO_WORK, group)
        group.ending = Ending(1, 0.5, -1, self.now + 0.3)
        self.poll()
        self.launch(10, call("a"), group)
        self.deliver(record(10, 0, 1))
        self.poll()
        self.assertEqual(self.sink.steps, [(1, 0.5, 1)])

    def test_an_unmarked_step_takes_the_slowest_chips_time_over_its_decode_traces(self) -> None:
        group, other = closed(), trace("once")
        group.is_unmarked_step, group.non_decode_traces = True, frozenset([other])
        self.launch(5, other, group)
        self.launch(10, trace("a b", chips=(0, 1)), group)
        self.deliver(record(5, 0, 50), record(10, 60, 1), record(11, 63, 1), record(10, 0, 2, 1), record(11, 4, 3, 1))
        self.poll()
        self.assertEqual((self.sink.steps, self.sink.facts), ([(1, 7, 5)], {"tokens": "batch_unknown"}))
        self.assertEqual(self.sink.roles, {"once": Role.OTHER, "a": Role.DECODE, "b": Role.DECODE})

    def test_a_record_of_an_unknown_form_stops_the_timing_but_not_the_counting(self) -> None:
        self.launch(10, call("a"))
        self.deliver(cast(Record, object()))
        self.poll()
        self.launch(11, call("b"))
        self.poll()
        self.assertEqual(self.sink.untimed, {"a": 1, "b": 1})
        self.assertEqual([warning.partition(":")[0] for warning in self.warnings], ["ops are no longer timed"])

    def test_finishing_waits_briefly_for_records_then_writes_everything(self) -> None:
        self.launch(10, call("a b"), Group(Role.DECODE, is_sampled=True))
        self.deliver(record(10, 0, 1), next_id=99)
        began = self.now
        self.finish()
        self.assertEqual((self.sink.timed, self.sink.untimed), ([("a", 1)], {"b": 1}))
        self.assertAlmostEqual(self.now - began, 0.25, delta=0.01)
        self.assertEqual((self.ticks.count(True), self.source.is_closed, self.warnings), (1, True, []))

    def test_finishing_stops_joining_in_time_and_counts_the_remaining_steps_as_untimed(self) -> None:
        def slow_records() -> Iterable[Record]:
            for number in range(2000):
                self.now += 0.01
                yield record(10 + number % 2, number, 1)

        work = trace("a b")
        for _ in range(1000):
            group = closed()
            group.ending = Ending(1, 0.5, -1, self.now)
            self.launch(10, work, group)
        self.source.deliveries.append(Delivery(cast("list[Record]", slow_records())))
        began = self.now
        self.finish()
        self.assertLess(self.now - began, 0.5)
        self.assertEqual((self.sink.ops(), len(self.sink.steps), self.sink.lost, self.warnings), (2000, 1000, {}, []))

    def test_finishing_stops_writing_times_in_time_and_never_within_a_step(self) -> None:
        def record_slowly(*arguments: Any) -> None:
            self.now += 0.03
            RecordingSink.record(self.sink, *arguments)

        work = trace("a b")
        for step in range(100):
            self.launch(10, work)
            self.deliver(record(10, 10 * step, 1), record(11, 10 * step + 1, 1))
        with mock.patch.object(self.sink, "record", record_slowly):
            self.finish()
        self.assertEqual((len(self.sink.timed), self.sink.untimed), (14, {"a": 93, "b": 93}))

    def test_a_failure_of_the_thread_is_reported_and_closes_the_source(self) -> None:
        self.launch(10, call("a"), closed(is_sampled=False))
        with mock.patch.object(self.sink, "record_untimed", side_effect=OSError("broken")):
            self.finish()
        self.assertEqual(self.warnings, ["ops are no longer counted: OSError: broken"])
        self.assertTrue(self.source.is_closed)

    def test_under_random_delays_and_drops_each_op_counts_once_and_never_with_anothers_time(self) -> None:
        for seed in range(100):
            with self.subTest(seed=seed):
                self.new_feed()
                launched = self.run_randomly(random.Random(seed))
                self.assertEqual(self.sink.ops() + self.sink.lost[b"source_lost"], launched)
                self.assertEqual([each for each in self.sink.timed if float(each[0]) != each[1]], [])
                self.assertGreater(len(self.sink.timed), 0)

    def run_randomly(self, chance: random.Random) -> int:
        """Each op is named by its true time. The calls' ids run through those of the traces. Returns the ops' count."""
        chips = (0, 1)
        traces = [(10, trace("1 2 3", chips)), (13, trace("4 5", chips)), (ID_WRAP + 12, trace("6 7", chips))]
        next_id, tick, launched = 2 * ID_WRAP - 5, 0, 0
        due: list[Record] = []
        for step in range(40):
            group = closed(is_sampled=step < 2 or chance.random() < 0.8)
            for _ in range(chance.randint(1, 3)):
                first_id, work = chance.choice(traces)
                if chance.random() < 0.4:
                    first_id, work = next_id, call(str(next_id), chips)
                    next_id += 1
                self.launch(first_id, work, group)
                launched += len(work.programs) * len(chips)
                for program_id, program in enumerate(work.programs, first_id):
                    tick += 10 * ID_WRAP
                    if program_id % ID_WRAP != 0:
                        due += [record(program_id, tick, int(program.family), chip) for chip in chips]
            sent = chance.randint(0, len(due)) if step > 0 else len(due)
            dropped = chance.randint(0, sent) if step > 0 and chance.random() < 0.1 else 0
            self.deliver(*due[dropped:sent], dropped=dropped)
            del due[:sent]
            self.poll(after_seconds=0.02)
        self.deliver(*due)
        self.finish()
        return launched


class DeviceProfilerFeedTest(FeedCase):
    times = "device_profiler"

    def test_a_read_settles_what_was_launched_before_it_and_nothing_later(self) -> None:
        self.launch(10, call("a b"))
        self.poll()
        self.launch(12, call("c"))
        self.poll(after_seconds=3600)
        self.assertEqual(self.sink.ops(), 0)
        self.feed.launches.append(Delivery([record(10, 0, 1), record(12, 0, 3)], is_after_gap=True))
        self.launch(13, call("d"))
        self.poll()
        self.assertEqual((self.sink.timed, self.sink.untimed), ([("a", 1), ("c", 3)], {"b": 1}))
        self.assertEqual(self.sink.starts, [(0, -1), (0, -1)])

    def test_an_unmarked_step_takes_its_wall_time(self) -> None:
        group = closed()
        group.is_unmarked_step, group.wall_seconds = True, 0.5
        self.launch(10, trace("a"), group)
        self.feed.launches.append(Delivery([record(10, 0, 1)], is_after_gap=True))
        self.poll()
        self.assertEqual(self.sink.steps, [(1, 0.5, 1)])


class FeedWithoutTimesTest(FeedCase):
    times = "none"

    def test_the_thread_releases_the_gil_often_and_less_often_when_it_is_behind(self) -> None:
        work, group, pauses = call("a"), closed(), []
        for backlog in (1_280, 128_000):
            for first_id in range(backlog):
                self.launch(first_id, work, group)
            with mock.patch("time.sleep") as sleep:
                self.poll()
            pauses.append(sleep.call_count / backlog)
        self.assertGreater(pauses[0], 1 / 200)
        self.assertLess(pauses[1], 1 / 1000)
        self.assertEqual(self.sink.untimed, {"a": 129_280})

    def test_ops_are_counted_without_waiting_for_records(self) -> None:
        self.launch(10, call("a b"))
        self.poll()
        self.assertEqual((self.sink.untimed, self.source.awaited_records, self.warnings), ({"a": 1, "b": 1}, 0, []))
