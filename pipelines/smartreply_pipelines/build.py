"""Mail to model, in four stages. A stage is skipped when nothing that it is made from has changed."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from importlib.metadata import version
from pathlib import Path

from smartreply.errors import SmartReplyError
from smartreply.model.folder import MANIFEST, STARTER, load_model
from smartreply.terminal import note
from smartreply_graph.curation import Curated, publish
from smartreply_graph.members import FILE as RESPONSE_SET
from smartreply_graph.members import read_set
from smartreply_graph.seeds import seed_responses
from smartreply_pipelines.evaluation.verdict import verdict
from smartreply_pipelines.layout import HISTORY, MODEL, PREPROCESSED, REPORT, RESPONSES, TRAINED
from smartreply_pipelines.preprocessing import fingerprint, preprocess
from smartreply_pipelines.preprocessing.tables import SUMMARY, read_summary
from smartreply_pipelines.work_folder import claimed, excluded, finished_stages, record_stages


class Stage(StrEnum):
    PREPROCESS = "preprocess"
    RESPONSES = "responses"
    TRAIN = "train"
    EVALUATE = "evaluate"


@dataclass(frozen=True)
class Build:
    mail: Sequence[str]
    work: Path
    me: Sequence[str] = ()
    exclude: Sequence[str] = ()
    seed: int = 0
    only_approved: bool | None = None
    """None keeps the folder's last setting."""
    beam_args: Sequence[str] = ()

    def run(self, until: Stage = Stage.EVALUATE) -> None:
        made_from = [version("smartreply"), fingerprint(self.mail), sorted(self.me), self.seed]
        if any(self.work.resolve().is_relative_to(Path(path).resolve()) for path in self.mail):
            raise SmartReplyError(f"{self.work} lies inside the mail, and would be read as mail; choose another --out")
        with claimed(self.work):
            made_from.append(excluded(self.work, adding=self.exclude))
            for stage in Stage:
                made_from.append(self._further_input(stage))
                self._ensure(stage, hashlib.sha256(json.dumps(made_from).encode()).hexdigest())
                if stage == Stage.TRAIN:
                    publish(self.work, only_approved=self.only_approved, trained=self.work / TRAINED)
                if stage == until:
                    break
        if until in (Stage.TRAIN, Stage.EVALUATE):
            note(f"{verdict(self.work)}\nTry: smartreply suggest --model {self.work / MODEL} --text 'Lunch at noon?'")
        if until != Stage.PREPROCESS and (waiting := len(Curated.read(self.work).waiting())):
            note(f"{waiting:,} proposed replies wait for your approval: smartreply review {self.work}")

    def _further_input(self, stage: Stage) -> str:
        if stage == Stage.RESPONSES:
            return repr(seed_responses())
        manifests = {Stage.TRAIN: STARTER / MANIFEST, Stage.EVALUATE: self.work / MODEL / MANIFEST}
        return manifests[stage].read_text(encoding="utf-8") if stage in manifests else ""

    def _ensure(self, stage: Stage, made_from: str) -> None:
        finished = finished_stages(self.work)
        if finished.get(stage) == made_from and self._is_whole(stage):
            note(f"== {stage}: up to date")
            return
        note(f"== {stage}")
        earlier = {str(name): finished[name] for name in list(Stage)[: list(Stage).index(stage)]}
        record_stages(self.work, earlier)
        self._do(stage)
        record_stages(self.work, {**earlier, stage: made_from})

    def _is_whole(self, stage: Stage) -> bool:
        try:
            if stage == Stage.PREPROCESS:
                read_summary(self.work / PREPROCESSED)
            elif stage == Stage.RESPONSES:
                read_set(self.work / RESPONSES)
            elif stage == Stage.TRAIN:
                load_model(self.work / TRAINED)
        except SmartReplyError:
            return False
        return (self.work / _LAST_WRITTEN[stage]).exists()

    def _do(self, stage: Stage) -> None:
        """Each stage imports its libraries only if it runs; together they take many seconds."""
        if stage == Stage.PREPROCESS:
            out, exclude = str(self.work / PREPROCESSED), excluded(self.work)
            preprocess(self.mail, out, me=self.me, exclude=exclude, seed=self.seed, beam_args=self.beam_args)
        elif stage == Stage.RESPONSES:
            from smartreply_graph.response_set import build_response_set

            build_response_set(self.work / PREPROCESSED, self.work / RESPONSES, seed=self.seed)
        elif stage == Stage.TRAIN:
            from smartreply_pipelines.training.adapting import train

            train(self.work, self.seed, self.beam_args)
        else:
            from smartreply_pipelines.evaluation.run import evaluate_build

            evaluate_build(self.work)


_LAST_WRITTEN = {
    Stage.PREPROCESS: Path(PREPROCESSED, SUMMARY),
    Stage.RESPONSES: Path(RESPONSES, RESPONSE_SET),
    Stage.TRAIN: Path(HISTORY),
    Stage.EVALUATE: Path(REPORT),
}
