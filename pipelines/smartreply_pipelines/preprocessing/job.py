"""Preprocessing from end to end: the three jobs, and the little that passes between them."""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from hashlib import sha256
from itertools import chain
from typing import Any

from smartreply.mail.mailboxes import Unread, find_files, no_mail
from smartreply.terminal import note
from smartreply_pipelines.cores import every_core
from smartreply_pipelines.jobs import beam_options, plan_loads, run_job
from smartreply_pipelines.preprocessing.drops import Drop
from smartreply_pipelines.preprocessing.exclusion import addresses
from smartreply_pipelines.preprocessing.owners import find_owners
from smartreply_pipelines.preprocessing.scan import FAILURES_SHOWN, Scanned
from smartreply_pipelines.preprocessing.shards import write_shard
from smartreply_pipelines.preprocessing.splits import last_moments
from smartreply_pipelines.preprocessing.steps import clean_messages, make_examples, split_and_count
from smartreply_pipelines.preprocessing.summary import add_counts, no_replies, report, summarize
from smartreply_pipelines.preprocessing.tables import SCHEMAS, SUMMARY
from smartreply_pipelines.storage import create_file, list_anywhere, remove, scratch_folder

LOAD_BYTES = 16 * 2**20
LOAD_FILES = 2_000
FEW_BYTES = 2**21
"""So little mail is read before further processes have started."""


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
    me, exclude = addresses(me, "--me"), addresses(exclude, "--exclude")
    options = beam_options(beam_args)
    loads = plan_loads(mail, LOAD_BYTES, LOAD_FILES)
    with scratch_folder(f"{out}/scratch") as scratch:
        messages, unsplit = f"{scratch}/messages", f"{scratch}/examples"
        run = partial(run_job, options=options, scratch=scratch)

        with every_core() if sum(piece.size for _, pieces in loads for piece in pieces) > FEW_BYTES else nullcontext():
            scanned = run(loads, partial(clean_messages, to=messages, me=me, exclude=exclude))["scanned"]
        counts = add_counts(result.drops + Counter(messages=result.messages) for result in scanned)
        unread = sum((result.unread for result in scanned), Unread())
        failures = sorted(failure for result in scanned for failure in result.failures)
        errors = [failure.text for failure in failures[:FAILURES_SHOWN]]
        if counts["messages"] == counts[Drop.UNREADABLE.name]:
            raise no_mail(mail, next(iter(errors), None))
        _warn(scanned, errors, exclude)
        owners = find_owners((tally for result in scanned for tally in result.tallies), me)

        shards = sorted(result.shard for result in scanned if result.shard)
        made = run(shards, partial(make_examples, messages=messages, to=unsplit, owners=owners, seed=seed))
        counts = add_counts([counts, *made["counts"]])
        if not counts["pairs"]:
            raise no_replies(counts, unread)

        for name in (SUMMARY, *SCHEMAS):
            remove(f"{out}/{name}")
        ends = last_moments(chain.from_iterable(made["sample"]))
        last = partial(split_and_count, unsplit=unsplit, to=f"{out}/examples", ends=ends, seed=seed)
        counted = run(sorted(made["shards"]), last)

    summary = summarize(add_counts([counts, *counted["counts"]]), owners.addresses(), unread)
    _write_small_tables(out, counted, summary)
    note(report(summary))


def _warn(scanned: Sequence[Scanned], errors: Sequence[str], exclude: Sequence[str]) -> None:
    for error in errors:
        note(f"Skipped {error}")
    for person in sorted(set(exclude).difference(*(result.excluded for result in scanned))):
        note(f"Warning: no message names the excluded address {person}; check its spelling")
    if undated := sum(result.undated for result in scanned):
        note(f"Warning: {undated:,} dates are unreadable, or in doubt as 01/02/2026 is; write them as 2026-02-01")


def fingerprint(mail: Sequence[str]) -> str:
    """Changes when a file comes, goes, grows, is written to or becomes readable. No file is read for it."""
    files = [(file.name, file.size, file.modified, file.error) for file in find_files(mail, list_anywhere)]
    return sha256(json.dumps(files).encode()).hexdigest()


def _write_small_tables(out: str, counted: dict[str, list[Any]], summary: dict[str, Any]) -> None:
    for table, key in (("sentences", "normalized"), ("vocabulary", "token")):
        rows = sorted(counted[table], key=lambda row: (-row["count"], row[key]))
        write_shard(f"{out}/{table}/all.parquet", rows, SCHEMAS[table])
    with create_file(f"{out}/{SUMMARY}") as file:
        file.write(json.dumps(summary, indent=2).encode())
