"""The preprocessing job, step by step."""

import json
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

import apache_beam as beam
from apache_beam.pvalue import AsIter, AsSingleton

from smartreply.errors import SmartReplyError
from smartreply.mail.addresses import address
from smartreply.mail.mailboxes import find_files
from smartreply.terminal import note
from smartreply_pipelines.jobs import beam_options, job, plan_loads
from smartreply_pipelines.preprocessing import frequent
from smartreply_pipelines.preprocessing.drops import Drop
from smartreply_pipelines.preprocessing.owners import Owners
from smartreply_pipelines.preprocessing.scan import FindOwners, scan
from smartreply_pipelines.preprocessing.shards import Row, WriteSmallTable, write_shard
from smartreply_pipelines.preprocessing.summary import add_counts, report, summarize
from smartreply_pipelines.preprocessing.tables import SCHEMAS, SUMMARY
from smartreply_pipelines.preprocessing.transforms import AddSignals, AddText, OmitRepeats, Pair, Split
from smartreply_pipelines.storage import create_file, is_remote, list_anywhere, open_file, remove

LOAD_BYTES = 16 * 2**20
LOAD_FILES = 2_000


def preprocess(
    mail: Sequence[str],
    out: str,
    *,
    me: Sequence[str] = (),
    exclude: Sequence[str] = (),
    seed: int = 0,
    beam_args: Sequence[str] = (),
) -> None:
    """Write examples/, sentences/, vocabulary/ and, last, summary.json under `out`, in place of earlier ones."""
    me, exclude = _addresses(me, "--me"), _addresses(exclude, "--exclude")
    options = beam_options(beam_args)
    loads = plan_loads(mail, LOAD_BYTES, LOAD_FILES)
    scratch = f"{out}/scratch"
    if not is_remote(out):
        Path(out).mkdir(mode=0o700, parents=True, exist_ok=True)
    for name in (SUMMARY, "scratch", *SCHEMAS):
        remove(f"{out}/{name}")
    try:
        with job(options) as pipeline:
            _steps(pipeline | "Loads" >> beam.Create(loads), out, scratch, me, exclude, seed)
        with open_file(f"{scratch}/{SUMMARY}") as file:
            summary, error = json.load(file)
    finally:
        remove(scratch)
    _conclude(summary, error, mail)
    with create_file(f"{out}/{SUMMARY}") as file:
        file.write(json.dumps(summary, indent=2).encode())


def fingerprint(mail: Sequence[str]) -> str:
    """Changes when a file comes, goes, grows or is written to. No file is read for it."""
    files = [(file.name, file.size, file.modified) for file in find_files(mail, list_anywhere)]
    return sha256(json.dumps(files).encode()).hexdigest()


def _steps(loads: beam.PCollection, out: str, scratch: str, me: list[str], exclude: list[str], seed: int) -> None:
    scanned = loads | "Read and clean" >> beam.FlatMap(lambda load: scan(*load, scratch, frozenset(exclude)))
    owners = AsSingleton(scanned | "Find owners" >> FindOwners(me))
    shards = scanned | "Shards" >> beam.FlatMap(lambda result: [result.shard] if result.shard else [])
    paired = shards | "Pair" >> Pair(scratch, owners)
    sent = paired | "Sent mail" >> beam.FlatMap(lambda result: result.sent)
    distinct = paired | "Examples" >> beam.FlatMap(lambda result: result.examples) | "Omit repeats" >> OmitRepeats()
    examples = (
        (distinct, sent)
        | "Add social signals" >> AddSignals()
        | "Split" >> Split(seed)
        | "Add text" >> AddText(scratch)
        | "Write examples" >> beam.Map(_write_examples, out)
    )
    train = examples | "Train" >> beam.Map(lambda rows: [row for row in rows if row["split"] == "train"])
    _ = (
        train
        | "Sentences" >> beam.FlatMap(lambda rows: (use for row in rows for use in frequent.sentence_uses(row)))
        | "Group sentences" >> beam.GroupByKey()
        | "Frequent sentences"
        >> beam.FlatMap(lambda uses, who: frequent.frequent_sentence(*uses, who.is_single), owners)
        | "Write sentences" >> _most_frequent_first(out, "sentences", "normalized")
    )
    _ = (
        train
        | "Tokens" >> beam.FlatMap(frequent.token_usage)
        | "Count tokens" >> beam.CombinePerKey(frequent.add_usage)
        | "Frequent tokens" >> beam.FlatMapTuple(frequent.frequent_token)
        | "Write vocabulary" >> _most_frequent_first(out, "vocabulary", "token")
    )
    counts = (
        scanned | "Count read" >> beam.Map(lambda result: result.drops + Counter(messages=result.messages)),
        paired | "Count paired" >> beam.Map(lambda result: Counter(result.drops, examples=len(result.examples))),
        examples | "Count kept" >> beam.Map(_count_examples),
    )
    errors = scanned | "Errors" >> beam.FlatMap(lambda result: result.errors)
    _ = (
        counts
        | "All counts" >> beam.Flatten()
        | "Add counts" >> beam.CombineGlobally(add_counts)
        | "Write summary" >> beam.Map(_write_summary, owners, AsIter(errors), f"{scratch}/{SUMMARY}")
    )


def _write_examples(shard: tuple[str, list[Row]], out: str) -> list[Row]:
    name, rows = shard
    write_shard(f"{out}/examples/{name}", rows, SCHEMAS["examples"])
    return rows


def _count_examples(rows: list[Row]) -> Counter[str]:
    return Counter(f"{'unanswered' if row['reply'] is None else 'pairs'} {row['split']}" for row in rows)


def _most_frequent_first(out: str, table: str, key: str) -> WriteSmallTable:
    return WriteSmallTable(f"{out}/{table}/all.parquet", lambda row: (-row["count"], row[key]), SCHEMAS[table])


def _write_summary(counts: Counter[str], owners: Owners, errors: Sequence[str], path: str) -> None:
    with create_file(path) as file:
        file.write(json.dumps([summarize(counts, owners.addresses()), min(errors, default=None)]).encode())


def _conclude(summary: dict[str, Any], error: str | None, mail: Sequence[str]) -> None:
    where = ", ".join(mail[:3]) + (", ..." if len(mail) > 3 else "")
    unreadable = sum(drop["count"] for drop in summary["dropped"] if drop["reason"] == Drop.UNREADABLE.value[1])
    if summary["messages"] == unreadable:
        raise SmartReplyError(f"no mail found in {where}" + (f" ({error})" if error else ""))
    if not any(summary["pairs"].values()):
        most = max(summary["dropped"], key=lambda drop: drop["count"], default=None)
        raise SmartReplyError(
            f"no replies found among the {summary['messages']:,} messages in {where}"
            + (f" ({most['count']:,} dropped: {most['reason']})" if most else "")
            + '; include the sent mail, or give a table a "reply" column'
        )
    note(report(summary))
    if error:
        note(f"One of the unreadable: {error}")


def _addresses(given: Sequence[str], option: str) -> list[str]:
    for mailbox in given:
        if not address(mailbox):
            raise SmartReplyError(f"{option} needs an email address, not {mailbox!r}")
    return list(map(address, given))
