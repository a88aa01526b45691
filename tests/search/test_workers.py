"""The census in processes, and on a cluster on this machine, which the tests start and then kill in parts."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from types import SimpleNamespace

import pytest

import samplecomp as sc
from samplecomp.search import workers
from tests.search.test_censuses import recorded

distributed, psutil = pytest.importorskip("distributed"), pytest.importorskip("psutil")

SIX = {"n": 6, "d": 2, "sample": 160}
PRIVATE = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@contextmanager
def running(*arguments, stderr=subprocess.DEVNULL):
    command = [sys.executable, "-m", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=stderr, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def six(tmp_path_factory):
    return sc.census(**SIX, folder=tmp_path_factory.mktemp("six"), n_jobs=1)


@pytest.fixture
def begun(six, tmp_path):
    """A folder whose journal lists the orbits of `six`, and has none done."""
    header = six.path.with_name("journal.jsonl").read_text().split("\n")[0]
    (tmp_path / "journal.jsonl").write_text(f"{header}\n")
    return tmp_path


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@contextmanager
def whole_census(folder, *options):
    """The command at work on all of (6, 2), and the processes that it has started, all of which must end."""
    arguments = "census", 6, "--vc", 2, "--out", folder, *options
    with running("samplecomp", *arguments, stderr=subprocess.PIPE) as command:
        wait_until(lambda: recorded(folder))
        children = psutil.Process(command.pid).children(recursive=True)
        try:
            yield command, children
            wait_until(lambda: all(map(has_ended, children)))
        finally:
            for child in children:
                with suppress(psutil.NoSuchProcess):
                    child.kill()


def test_a_killed_run_leaves_no_process_and_loses_nothing(six, begun):
    with whole_census(begun, "--jobs", 2) as (command, children):
        assert len(children) >= 2
        command.kill()
    table = sc.census(**SIX, folder=begun, n_jobs=1).table.set_index("orbit")
    assert table.loc[six.table.orbit].reset_index().equals(six.table)
    assert len(recorded(begun)) == len(table)


def test_a_lost_worker_process_is_one_message(begun):
    with whole_census(begun, "--jobs", 2) as (command, children):
        max(children, key=lambda child: child.cpu_times().user).kill()
        message = command.communicate(timeout=120)[1]
    assert (command.returncode, message.count("\n")) == (2, 1), message
    assert message.startswith("samplecomp: a worker process was killed")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_ends_the_workers_and_writes_the_table(begun):
    with whole_census(begun, "--jobs", 2) as (command, _):
        command.send_signal(signal.SIGINT)
        assert (command.communicate(timeout=120)[1], command.returncode) == ("", 3)
    assert (begun / "census.csv").exists()


@pytest.fixture
def cluster(tmp_path):
    """A scheduler with no workers, and `add_worker`, which starts one of one thread."""
    contact = tmp_path / "scheduler.json"
    with ThreadPoolExecutor(1) as thread, ExitStack() as stack:
        arguments = "dask", "scheduler", *PRIVATE, "--port", 0, "--scheduler-file", contact
        scheduler = stack.enter_context(running(*arguments))
        wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        worker = "dask", "worker", address, *PRIVATE, "--nthreads", 1, "--no-nanny"
        yield SimpleNamespace(
            scheduler=scheduler,
            address=address,
            add_worker=lambda: stack.enter_context(running(*worker)),
            census=lambda **options: thread.submit(sc.census, **SIX | options, scheduler=address),
        )


def test_a_cluster_of_one_thread_does_the_work_and_may_lose_it(six, begun, cluster, monkeypatch):
    with monkeypatch.context() as impatient:
        impatient.setattr(workers, "WORKER_SECONDS", 0.1)
        with pytest.raises(sc.SampleCompError, match="no workers"):
            cluster.census(folder=begun).result(120)
    # No orbit can be examined in this process, as it would be if a single thread were taken for no cluster.
    monkeypatch.setattr("samplecomp.search.censuses._least_size", None)
    only, census = cluster.add_worker(), cluster.census(folder=begun)
    wait_until(lambda: recorded(begun))
    only.kill()
    assert len(recorded(begun)) < SIX["sample"]
    only = cluster.add_worker()
    assert census.result(120).table.equals(six.table)
    assert len(recorded(begun)) == SIX["sample"]
    # A claim is sent to the cluster too. This one fails only where it is tested by another process.
    here = os.getpid()
    found = sc.find_counterexample(lambda C: os.getpid() == here, scheduler=cluster.address)
    assert (len(found.concept_class.points), len(found.concept_class), found.smallest) == (4, 1, True)
    # The time limit holds when all workers are lost. Starting one is slow, so this shares the cluster.
    late = []
    monkeypatch.setattr("samplecomp.runtime.deadline.working_time", lambda: 1000 * len(late))
    census = cluster.census(folder=begun, sample=None, time_limit=999)
    wait_until(lambda: len(recorded(begun)) > SIX["sample"])
    only.kill()
    monkeypatch.setattr(workers, "WORKER_SECONDS", 0.1)
    with pytest.raises(TimeoutError):  # Until the limit, it waits for new workers.
        census.result(3 * workers.POLL_SECONDS)
    late.append(True)
    assert census.result(120).stopped
    assert len(census.result().table) == len(recorded(begun))


def test_a_lost_scheduler_is_one_message(begun, cluster):
    cluster.add_worker()
    with whole_census(begun, "--scheduler", cluster.address) as (command, _):
        cluster.scheduler.kill()
        message = command.communicate(timeout=120)[1]
    assert (command.returncode, message.count("\n")) == (2, 1), message
    assert message.startswith(f"samplecomp: the scheduler at {cluster.address} was lost")
