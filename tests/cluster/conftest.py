"""A Flink job manager, two task managers with a Python worker each, and Beam's job server."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

HERE = Path(__file__).parent
REST, JOB_SERVER = 8081, 8099
PATIENCE_SECONDS = 180


class Flink:
    options = (
        "--runner=PortableRunner",
        f"--job_endpoint=localhost:{JOB_SERVER}",
        "--environment_type=PROCESS",
        f"--environment_option=process_command={HERE / 'worker.py'}",
        "--environment_cache_millis=10000",
        "--parallelism=2",
    )

    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        self.task_managers = []
        self.numbers = count()

    def start(self):
        self.java("org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint", f"--configDir={HERE}")
        self.java(
            "org.apache.beam.runners.flink.FlinkJobServerDriver",
            f"--flink-master=localhost:{REST}",
            f"--job-port={JOB_SERVER}",
        )
        self.wait_until(lambda: all(map(is_listening, (REST, JOB_SERVER))))

    def fill_up(self):
        while len(self.task_managers) < 2:
            runner = "org.apache.flink.runtime.taskexecutor.TaskManagerRunner"
            self.task_managers.append(self.java(runner, f"--configDir={HERE}"))
        self.wait_until(lambda: self.get("overview")["slots-available"] == 4)

    def kill_a_task_manager(self):
        victim = self.task_managers.pop(0)
        self.processes.remove(victim)
        kill(victim)

    def stop(self):
        for process in self.processes:
            kill(process)

    def jobs(self):
        return {job["id"] for job in self.get("jobs")["jobs"]}

    def failures(self, job):
        return self.get(f"jobs/{job}/exceptions")["exceptionHistory"]["entries"]

    def hosts(self, job):
        """The task managers on which the job's tasks ended."""
        steps = (self.get(f"jobs/{job}/vertices/{step['id']}") for step in self.get(f"jobs/{job}")["vertices"])
        return {task["taskmanager-id"] for step in steps for task in step["subtasks"]}

    def get(self, path):
        with build_opener(ProxyHandler({})).open(f"http://localhost:{REST}/{path}") as response:
            return json.load(response)

    def java(self, main, *arguments):
        command = [
            "java",
            "-Xmx1g",
            "-XX:TieredStopAtLevel=1",  # The jobs are too short to repay the optimizing compiler.
            *(f"--add-opens=java.base/java.{package}=ALL-UNNAMED" for package in ("lang", "util", "nio")),
            "-Dorg.slf4j.simpleLogger.showDateTime=true",
            # At this level, what the Python workers print goes to their task manager's log.
            "-Dorg.slf4j.simpleLogger.log.org.apache.beam.runners.fnexecution.environment.ProcessManager=debug",
            f"-Djava.io.tmpdir={self.folder}",
            f"--class-path={HERE}/jars/*",
            main,
            *arguments,
        ]
        # So that worker.py runs on this Python.
        environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
        with (self.folder / f"{next(self.numbers)}-{main.rpartition('.')[2]}.log").open("wb") as log:
            # In a group of its own, a task manager dies together with its worker, as with a lost machine.
            process = subprocess.Popen(command, stdout=log, stderr=log, env=environment, process_group=0)
        self.processes.append(process)
        return process

    def wait_until(self, is_ready):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not is_ready():
            all_alive = all(process.poll() is None for process in self.processes)
            assert all_alive and time.monotonic() < deadline, f"the cluster did not start; see {self.folder}/*.log"
            time.sleep(0.2)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def kill(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    # Beam's servers listen on every interface, run any code that reaches them, and cannot be told otherwise.
    interfaces = [name for _, name in socket.if_nameindex()]
    assert interfaces == ["lo"], "run `make test-cluster`, which makes a network with nothing but loopback"
    flink = Flink(tmp_path_factory.mktemp("flink"))
    try:
        flink.start()
        yield flink
    finally:
        flink.stop()


@pytest.fixture
def flink(cluster):
    cluster.fill_up()
    return cluster
