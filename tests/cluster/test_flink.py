"""The jobs, unchanged, on Flink: they give the rows of the local runner, even if a task manager dies."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from glob import glob
from pathlib import Path

import pytest

from smartreply_pipelines import batch
from smartreply_pipelines.batch import Settings, run_batch
from smartreply_pipelines.preprocessing import job, preprocess
from smartreply_pipelines.preprocessing.tables import SCHEMAS, read_rows, read_summary
from smartreply_pipelines.training import encoding
from smartreply_pipelines.training.sampling import sampled_rows

pytestmark = pytest.mark.cluster

MAIL = [str(Path(__file__).parents[2] / "data_samples" / "mailbox.mbox")]


@pytest.fixture(autouse=True)
def small_loads(monkeypatch):
    """So that the sample mailbox is work for both task managers."""
    monkeypatch.setattr(job, "LOAD_BYTES", 20_000)
    monkeypatch.setattr(batch, "LOAD_BYTES", 5_000)
    monkeypatch.setattr(encoding, "LOAD_ROWS", 5)


def run_on(flink, run, folder, kill_after):
    """Run the jobs, and kill a task manager as soon as a file like `kill_after` is written."""
    earlier = flink.jobs()
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(run, beam_args=flink.options)
        if kill_after:
            # Unlike Path.glob, this one bears a folder that vanishes.
            while not glob(kill_after, root_dir=folder):  # noqa: PTH207
                assert not running.done(), running.exception() or "the job ended before the kill"
                time.sleep(0.005)
            flink.kill_a_task_manager()
        running.result()
    jobs = flink.jobs() - earlier
    if kill_after:
        assert any(map(flink.failures, jobs)), "the kill hit no running task"
    else:
        assert {len(flink.hosts(each)) for each in jobs} == {2}


def tables(out):
    return {table: list(read_rows(out, table)) for table in SCHEMAS} | read_summary(out)


@pytest.mark.parametrize("kill_after", [None, "scratch/messages/*.parquet", "scratch/examples/*.parquet"])
def test_preprocessing_gives_the_rows_of_the_local_runner(flink, tmp_path, kill_after):
    local, remote = tmp_path / "local", tmp_path / "remote"
    preprocess(MAIL, str(local))
    run_on(flink, partial(preprocess, MAIL, str(remote)), remote, kill_after)
    assert tables(remote) == tables(local)


@pytest.mark.parametrize("kill_after", [None, "*.parts/[0-9]"])
def test_batch_gives_the_lines_of_the_local_runner(flink, tmp_path, kill_after):
    local, remote = tmp_path / "local.jsonl", tmp_path / "remote.jsonl"
    run_batch(MAIL, str(local), Settings(force=True))
    run_on(flink, partial(run_batch, MAIL, str(remote), Settings(force=True)), tmp_path, kill_after)
    assert remote.read_text() == local.read_text()


def test_encoding_gives_the_examples_of_the_local_runner(flink, starter, tmp_path):
    preprocess(MAIL, str(tmp_path / "tables"))
    rows, found = list(sampled_rows(tmp_path / "tables", "train")), []

    def run(beam_args):
        examples = encoding.encode(rows, starter.responses, {}, str(tmp_path / "scratch"), beam_args)
        found.append(
            [(one.message.reading, one.message.reading.state.tolist(), one.shares.tolist()) for one in examples]
        )

    run(())
    run_on(flink, run, tmp_path, "scratch/*.examples")
    assert len(found[0]) == len(rows)
    assert found[1] == found[0]
