import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import dask
import lastmove
import pytest
from distributed import Client, LocalCluster

BIN = Path(sys.executable).parent


def records(path):
    return sorted(map(json.loads, path.read_text().splitlines()), key=lambda record: record["index"])


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers, each a process of its own, on loopback."""
    address = tmp_path / "scheduler.json"
    common = [
        "--scheduler-file",
        address,
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    processes = [subprocess.Popen([BIN / "dask", "scheduler", "--port", "0", *common], cwd=tmp_path)]
    try:
        worker = [BIN / "dask", "worker", "--nthreads", "1", "--no-nanny", *common]
        processes += [subprocess.Popen(worker, cwd=tmp_path) for _ in range(2)]
        with Client(scheduler_file=address, timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_local_results(cluster, tmp_path):
    client, workers = cluster
    family, remote, local = lastmove.Family.subtraction(13), tmp_path / "remote.jsonl", tmp_path / "local.jsonl"
    size_at_kill = []

    def kill_one():
        wait_for(lambda: remote.exists() and remote.stat().st_size > 300_000)
        workers[0].kill()
        size_at_kill.append(remote.stat().st_size)

    killer = threading.Thread(target=kill_one)
    killer.start()
    report = lastmove.survey(family, remote, time=None, client=client)
    killer.join()
    assert size_at_kill[0] < remote.stat().st_size
    assert len(client.nthreads()) == 1
    assert report == lastmove.survey(family, local, time=None)
    assert report.proved == 2**13 - 1
    assert records(remote) == records(local)


def test_python_and_the_command_share_a_file(tmp_path):
    path = tmp_path / "sets.jsonl"
    command = [BIN / "lastmove", "survey", "subtraction", "--largest", "7", "--size", "2..3", "--output", path]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    whole = records(path)
    path.write_text(path.read_text()[:9000])
    assert f"{lastmove.survey(lastmove.Family.subtraction(7, range(2, 4)), path)}\n" == printed
    assert records(path) == whole
    with pytest.raises(lastmove.InputError, match="belongs to the survey"):
        lastmove.survey(lastmove.Family.octal(1), path)


def local_cluster(workers):
    return LocalCluster(n_workers=workers, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0")


def test_a_game_that_kills_its_workers_is_the_only_one_left_open(tmp_path):
    preload = """
import os
from lastmove import _native
# Dask may run this twice.
def records(which, indices, limits, real=_native.records):
    return os._exit(1) if 100 in indices else real(which, indices, limits)
_native.records = records
"""
    family, path = lastmove.Family.subtraction(7), tmp_path / "sets.jsonl"
    settings = {"distributed.worker.preload": [preload], "distributed.scheduler.allowed-failures": 0}
    with dask.config.set(settings), local_cluster(1) as cluster, Client(cluster) as client:
        report = lastmove.survey(family, path, time=None, client=client)
    assert (report.proved, report.unknown) == (126, 1)
    assert "died" in records(path)[100]["statement"]
    assert lastmove.survey(family, path) == report


@pytest.mark.parametrize("worker_comes", [True, False])
def test_a_survey_says_that_it_has_no_worker_and_that_its_cluster_is_lost(worker_comes, tmp_path, caplog):
    family, path = lastmove.Family.subtraction(3), tmp_path / "sets.jsonl"
    with local_cluster(0) as cluster, Client(cluster) as client:

        def answer():
            wait_for(lambda: "has no worker" in caplog.text)
            if worker_comes:
                cluster.scale(1)
            else:
                client.close()

        helper = threading.Thread(target=answer)
        helper.start()
        if worker_comes:
            assert lastmove.survey(family, path, time=None, client=client).proved == 7
        else:
            with pytest.raises(lastmove.ResourceError, match="cluster was lost"):
                lastmove.survey(family, path, client=client)
        helper.join()


def test_a_full_disk_is_both_kinds_of_error(tmp_path):
    program = """
import lastmove, resource
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
try:
    lastmove.survey(lastmove.Family.subtraction(5), "sets.jsonl")
except lastmove.Error as error:
    print(isinstance(error, OSError), error)
"""
    ended = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert ended.stdout.startswith("True cannot write sets.jsonl")


def test_a_varied_parameter_must_be_used(tmp_path):
    with pytest.raises(lastmove.InputError, match="d is varied"):
        lastmove.survey(lastmove.Family.rules("param d; hex 0.d", {"d": range(1, 10)}), tmp_path / "h.jsonl")
    assert not list(tmp_path.iterdir())


def test_ctrl_c_ends_the_wait_for_a_reader(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    program = """
import lastmove, signal
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.5)
lastmove.survey(lastmove.Family.subtraction(3), "pipe")
"""
    ended = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert "KeyboardInterrupt" in ended.stderr


def test_the_command_keeps_ignored_signals_ignored():
    shell = ["sh", "-c", 'trap "" HUP INT; exec "$0" table 0.106 --to 10^15', BIN / "lastmove"]
    with subprocess.Popen(shell, stdout=subprocess.PIPE) as process:
        process.stdout.read(1)
        process.send_signal(signal.SIGHUP)
        process.send_signal(signal.SIGINT)
        rows = process.stdout.read(10**7)
        process.kill()
    assert len(rows) == 10**7


def test_a_scheduler_without_the_package_is_named(tmp_path):
    address = tmp_path / "scheduler.json"
    program = "import sys; sys.modules['lastmove'] = None; from distributed.cli.dask_scheduler import main; main()"
    options = ["--host", "127.0.0.1", "--port", "0", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with subprocess.Popen([sys.executable, "-c", program, *options, "--scheduler-file", address]) as scheduler:
        try:
            with Client(scheduler_file=address) as client, pytest.raises(lastmove.ResourceError, match="scheduler can"):
                lastmove.survey(lastmove.Family.subtraction(3), tmp_path / "sets.jsonl", client=client)
        finally:
            scheduler.kill()
