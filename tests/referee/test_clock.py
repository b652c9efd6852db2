"""The clock is tested on a scripted machine, so every figure here is exact and nothing sleeps."""

import subprocess
import sys
from dataclasses import replace

import pytest
from support import linux_only

from arena.referee import clock as clock_module
from arena.referee import usage
from arena.referee.clock import Clock

BOT = 100
CHILD = 101
GLANCE = 0.010
SLICE = 0.025
SHORTEST_SLICE = 0.001


class Machine:
    """A fake machine: the time, and what the kernel would say of each process and of the arena."""

    def __init__(self):
        self.now = 1000.0
        self.own_wait = 3.0
        self.processes = {BOT: usage.Usage(cpu=50.0, waited=20.0)}  # The bot has served many requests before.

    def time_used(self, pids):
        parts = [self.processes[pid] for pid in pids]
        cpu = sum(part.cpu for part in parts)
        waited = sum(part.waited for part in parts)
        return usage.Usage(cpu, waited, any(part.runnable for part in parts))

    def new_clock(self, limit_ms):
        clock = Clock()
        clock.start(limit_ms, 0, self.now)
        return clock

    def ask(self, limit_ms):
        """Send a request, and let the free glance pass."""
        self.clock = self.new_clock(limit_ms)
        assert not self.slice()
        return self.clock

    def slice(self, cpu=0.0, waited=0.0, runnable=False, held_up=False, late=0.0, pid=BOT):
        """Go on to the next tick, and return its verdict. `cpu` and `waited` are shares of the time that passes."""
        seconds = self.clock.due + late - self.now
        before = self.processes[pid]
        self.now += seconds
        self.processes[pid] = usage.Usage(before.cpu + cpu * seconds, before.waited + waited * seconds, runnable)
        self.clock.held_up |= held_up
        return self.clock.tick(list(self.processes))

    def spend(self, slices, **behaviour):
        assert not any(self.slice(**behaviour) for _ in range(slices))

    def time_left(self, **behaviour):
        """Return the seconds from now until the bot is over time, if it goes on like this."""
        since = self.now
        while not self.slice(**behaviour):
            assert self.now - since < 1000, "the clock never ends the request"
        return self.now - since


@pytest.fixture
def machine(monkeypatch):
    machine = Machine()
    monkeypatch.setattr(clock_module, "monotonic", lambda: machine.now)
    monkeypatch.setattr(usage, "time_used", machine.time_used)
    monkeypatch.setattr(usage, "own_core_wait", lambda: machine.own_wait)
    return machine


def just_after(seconds, within=SHORTEST_SLICE):
    """The clock may notice one shortest slice late, but never early."""
    return pytest.approx(seconds + within / 2, abs=within / 2 + 1e-6)


@pytest.mark.parametrize(("limit_ms", "glance"), [(16, 0.001), (80, 0.005), (160, GLANCE), (60_000, GLANCE)])
def test_the_first_glance_is_a_sixteenth_of_the_limit_and_at_most_10_ms(machine, limit_ms, glance):
    clock = machine.new_clock(limit_ms)
    assert clock.due - machine.now == pytest.approx(glance)
    assert not clock.measuring


def test_nothing_is_measured_before_the_first_tick(machine, monkeypatch):
    looks = []
    monkeypatch.setattr(usage, "time_used", lambda pids: looks.append(pids) or usage.Usage())
    clock = machine.new_clock(1000)
    clock.restart(machine.now)
    assert not looks
    clock.tick([BOT, CHILD])
    assert looks == [[BOT, CHILD]] and clock.measuring


def test_the_first_glance_is_free_however_late_it_ends(machine):
    machine.clock = machine.new_clock(1000)
    assert not machine.slice(cpu=8, late=60)
    assert machine.time_left() == just_after(1.0)


@pytest.mark.parametrize(("limit_ms", "length"), [(4, SHORTEST_SLICE), (80, 0.010), (200, SLICE), (60_000, SLICE)])
def test_a_slice_is_an_eighth_of_the_limit_and_from_1_to_25_ms(machine, limit_ms, length):
    assert machine.ask(limit_ms).due - machine.now == pytest.approx(length)


def test_the_last_slice_ends_at_the_limit(machine):
    clock = machine.ask(1010)
    machine.spend(40)
    assert clock.due - machine.now == pytest.approx(0.010)


@pytest.mark.parametrize("limit_ms", [10, 50, 1000, 10_000])
@pytest.mark.parametrize("behaviour", [{}, {"cpu": 1, "runnable": True}, {"cpu": 0.5}], ids=["asleep", "busy", "both"])
def test_a_bot_with_a_core_of_its_own_has_its_limit_in_wall_time(machine, limit_ms, behaviour):
    machine.ask(limit_ms)
    assert machine.time_left(**behaviour) == just_after(limit_ms / 1000)


@pytest.mark.parametrize("threads", [2, 4, 8])
def test_the_cpu_time_of_threads_adds_up(machine, threads):
    machine.ask(1000)
    assert machine.time_left(cpu=threads, runnable=True) == just_after(1 / threads)


def test_the_cpu_time_of_a_child_counts_while_its_parent_sleeps(machine):
    machine.ask(1000)
    machine.processes[CHILD] = usage.Usage()
    assert machine.time_left(pid=CHILD, cpu=4, runnable=True) == just_after(0.25)


@linux_only
def test_the_usage_that_the_clock_is_given_holds_ended_threads_and_live_and_ended_children():
    burn = "import time\nwhile time.thread_time() < 0.2: pass\n"
    program = (
        "import signal, subprocess, sys, threading; signal.alarm(60)\n"
        f"thread = threading.Thread(target=exec, args=[{burn!r}, {{}}]); thread.start(); thread.join()\n"
        f"subprocess.run([sys.executable, '-S', '-c', {burn!r}])\n"
        f"subprocess.run([sys.executable, '-S', '-c', {burn + 'print(flush=True); open(0).read()'!r}])\n"
    )
    with subprocess.Popen([sys.executable, "-S", "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as bot:
        bot.stdout.readline()
        # The kernel rounds an ended child's user and system time down to hundredths of a second.
        assert usage.time_used(usage.tree(bot.pid)).cpu >= 3 * 0.2 - 0.02


@pytest.mark.parametrize("runnable", [True, False])
def test_waits_for_a_core_are_not_charged(machine, runnable):
    machine.ask(1000)
    assert machine.time_left(cpu=0.25, waited=0.75, runnable=runnable) == just_after(4.0)


def test_a_wait_that_the_kernel_has_not_yet_counted_is_not_charged(machine):
    machine.ask(1000)
    machine.spend(80, runnable=True)
    machine.processes[BOT].waited += 80 * SLICE  # The wait ends, and only now shows.
    assert machine.time_left() == just_after(1.0)


def test_a_sleeper_cannot_hide_by_being_runnable_at_each_tick_but_the_last(machine):
    machine.ask(1000)
    machine.spend(80, runnable=True)
    assert machine.slice()


def test_a_sleeper_on_a_loaded_machine_is_charged_for_its_sleep_alone(machine):
    machine.ask(1000)
    assert machine.time_left(waited=0.5) == just_after(2.0)


@pytest.mark.parametrize("stall", [0.5, 60, 86_400])
def test_a_stalled_arena_costs_the_bot_one_slice(machine, stall):
    machine.ask(1000)
    assert not machine.slice(late=stall)
    assert machine.time_left() == just_after(1.0 - SLICE)


def test_cpu_time_that_is_used_during_a_stall_counts_in_full(machine):
    machine.ask(1000)
    assert not machine.slice(cpu=1, runnable=True, late=0.6 - SLICE)
    assert machine.time_left(cpu=1, runnable=True) == just_after(0.4)


def test_a_sleeper_gains_nothing_while_the_arena_only_waits_for_a_core(machine):
    machine.ask(1000)
    machine.own_wait += 0.3
    assert not machine.slice(late=0.3)
    assert not machine.slice(late=60)  # That wait does not lengthen a later slice too.
    assert machine.time_left() == just_after(1.0 - 0.3 - 2 * SLICE)


def test_an_early_tick_charges_only_the_time_that_has_passed(machine):
    machine.ask(1000)
    assert not machine.slice(late=-0.020)
    assert machine.time_left() == just_after(0.995)


def test_a_bot_that_is_held_up_on_a_pipe_is_charged_its_cpu_time_alone(machine):
    machine.ask(1000)
    machine.spend(80, cpu=0.1, held_up=True)
    assert not machine.clock.held_up
    assert machine.time_left() == just_after(0.8)


def test_a_bot_that_floods_its_pipe_still_runs_out_of_cpu_time(machine):
    machine.ask(1000)
    assert machine.time_left(cpu=0.5, held_up=True) == just_after(2.0)


@pytest.mark.parametrize(("limit_ms", "wall"), [(200, 12.0), (1000, 20.0), (5000, 60.0)])
@pytest.mark.parametrize("excuse", [{"runnable": True}, {"waited": 1}, {"held_up": True}], ids=str)
def test_the_wall_limit_is_ten_limits_and_ten_seconds_whatever_the_excuse(machine, limit_ms, wall, excuse):
    machine.ask(limit_ms)
    assert machine.time_left(**excuse) == just_after(wall, within=SLICE)


def test_cpu_time_is_not_given_back_when_a_child_ends(machine):
    machine.ask(1000)
    machine.processes[CHILD] = usage.Usage()
    machine.spend(8, pid=CHILD, cpu=4, runnable=True)
    del machine.processes[CHILD]
    machine.spend(1)
    assert machine.time_left(cpu=4, runnable=True) == just_after(0.05)


def test_waits_are_not_charged_after_all_when_a_thread_ends(machine):
    machine.ask(1000)
    machine.processes[BOT] = replace(machine.processes[BOT], waited=0.0)
    assert machine.time_left() == just_after(1.0)


def test_a_restart_gives_a_new_glance_and_the_whole_limit(machine):
    clock = machine.ask(1000)
    machine.spend(760, waited=1)
    machine.spend(36, cpu=1)
    clock.held_up = True
    clock.restart(machine.now)
    assert (clock.due, clock.measuring, clock.held_up) == (pytest.approx(machine.now + GLANCE, abs=1e-9), False, False)
    assert machine.time_left(cpu=1) == just_after(GLANCE + 1.0)
