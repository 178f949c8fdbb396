import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from smartreply import SmartReplyError, Suggester
from smartreply.model.folder import MANIFEST, STARTER, load_model, replace_responses, save_model
from smartreply.model.responses import Response, response_id

MEETING = "Can you join tomorrow's meeting?"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(STARTER, tmp_path / "model")


def test_the_starter_is_small_and_holds_no_pickle():
    assert sum(file.stat().st_size for file in STARTER.iterdir()) <= 10_000_000
    assert {file.suffix for file in STARTER.iterdir()} == {".json", ".safetensors"}


def test_saving_changes_no_answer(starter, suggester, tmp_path):
    save_model(starter, tmp_path)
    assert Suggester.load(tmp_path).suggest(MEETING) == suggester.suggest(MEETING)


@pytest.mark.parametrize("number", range(3))
@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:900] + b"7" + data[900:], lambda _: b"[]"]
)
def test_damage_to_any_file_is_named(folder, number, damage):
    file = sorted(folder.iterdir())[number]
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(SmartReplyError, match="is damaged"):
        load_model(folder)


def test_a_manifest_that_an_editor_saved_again_still_loads(folder, starter):
    content = json.dumps(json.loads((folder / MANIFEST).read_bytes()), indent=1, sort_keys=True)
    (folder / MANIFEST).write_text(content, encoding="utf-8-sig", newline="\r\n")
    assert load_model(folder).responses == starter.responses


def test_a_newer_format_asks_for_an_upgrade(folder):
    (folder / MANIFEST).write_text('{"format": 99}')
    with pytest.raises(SmartReplyError, match="format 99.*upgrade"):
        load_model(folder)


def test_a_work_folder_is_told_from_its_model(folder):
    with pytest.raises(SmartReplyError, match="did you mean .*model"):
        load_model(folder.parent)


def test_a_reader_always_finds_a_whole_model(folder, starter):
    with ThreadPoolExecutor(1) as pool:
        writer = pool.submit(lambda: [replace_responses(folder, starter.responses[:size], []) for size in range(1, 9)])
        while not writer.done():
            model = load_model(folder)
            assert len(model.responses) == len(model.vectors)
        writer.result()


def test_an_added_reply_is_offered_for_its_subject_though_its_words_are_new(folder, starter):
    text = "Parking permits are issued at the gatehouse."
    replace_responses(folder, [*starter.responses, Response(response_id(text), text, "parking", "done", "neutral")], [])
    suggester = Suggester.load(folder)
    assert text in [reply.text for reply in suggester.suggest("Where do I get a parking permit?").suggestions]
    assert text not in [reply.text for reply in suggester.suggest(MEETING).suggestions]


def test_rewording_and_renaming_keep_a_reply_in_its_place(folder, starter, suggester):
    first = suggester.suggest(MEETING).suggestions[0]
    renamed = [replace(old, intent="coming") if old.intent == first.intent else old for old in starter.responses]
    replace_responses(
        folder, [replace(old, text="Aye, I shall attend.") if old.id == first.id else old for old in renamed], []
    )
    now = Suggester.load(folder).suggest(MEETING).suggestions[0]
    assert (now.id, now.text, now.intent) == (first.id, "Aye, I shall attend.", "coming")


def test_a_model_without_replies_stays_silent(folder):
    replace_responses(folder, [], [])
    assert Suggester.load(folder).suggest(MEETING, force=True).status == "uncertain"
