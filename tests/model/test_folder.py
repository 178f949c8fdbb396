import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from smartreply import SmartReplyError, Suggester
from smartreply.model.folder import MANIFEST, STARTER, load_model, replace_responses, save_model
from smartreply.model.responses import Response, response_id

MEETING = "Can you join tomorrow's meeting?"
SLIDES = "Can you send me the slides?"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(STARTER, tmp_path / "model")


def test_the_shipped_model_is_small_and_holds_no_pickle():
    assert sum(file.stat().st_size for file in STARTER.parent.rglob("*") if file.suffix != ".pyc") <= 20_000_000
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
            assert all(len(response.vectors) == 768 for response in model.responses)
        writer.result()


def test_an_added_reply_is_offered_for_its_subject_though_its_words_are_new(folder, starter):
    text = "Parking permits are issued at the gatehouse."
    replace_responses(folder, [*starter.responses, Response(response_id(text), text, "parking", "done", "neutral")], [])
    suggester = Suggester.load(folder)
    assert text in [reply.text for reply in suggester.suggest("Where do I get a parking permit?").suggestions]
    assert text not in [reply.text for reply in suggester.suggest(MEETING).suggestions]


def offered(folder, responses, text):
    replace_responses(folder, responses, [])
    return [(one.text, one.intent) for one in Suggester.load(folder).suggest(text).suggestions]


def changed(starter, old, **changes):
    return [replace(one, **changes) if one.text == old else one for one in starter.responses]


def added(starter, text, intent):
    return [*starter.responses, Response(response_id(text), text, intent, "done", "neutral", origin="added")]


def test_an_added_reply_borrows_nothing_from_its_intent(folder, starter):
    for text, intent, mail in (
        ("Happy birthday!", "congratulate", "I got the job!"),
        ("You can reset your password on the login page.", "attached", SLIDES),
    ):
        assert offered(folder, added(starter, text, intent), mail) == offered(folder, starter.responses, mail) != []


def test_an_added_reply_opens_no_gate_but_doubt(folder, starter):
    replace_responses(folder, added(starter, "Refunds are paid back within 5 days.", "refunds"), [])
    assert (
        Suggester.load(folder).suggest("Your refund has been issued. Do not reply to this email.").status == "automated"
    )
    assert Suggester.load(folder).suggest("When is my refund paid back?").suggestions[0].origin == "added"
    assert Suggester.load(folder, trigger_rate=0).suggest("When is my refund paid back?").status == "no_short_reply"


def test_a_reworded_reply_is_ranked_by_what_it_now_says(folder, starter):
    before, old = offered(folder, starter.responses, SLIDES), "I'll send it over."
    for text, is_offered in (("Our VAT number is on the invoice footer.", False), ("I'll send it over to you.", True)):
        now = offered(folder, changed(starter, old, text=text, origin="added"), SLIDES)
        assert ((text, "will_send") in now) == is_offered
    offered(folder, [one for one in starter.responses if one.text != old], SLIDES)
    assert offered(folder, starter.responses, SLIDES) == before


def test_a_moved_reply_answers_what_its_new_intent_does(folder, starter):
    moved = changed(starter, "No problem!", intent="welcome")
    texts = [text for text, _ in offered(folder, moved, "Sorry for the slow reply.")]
    assert texts
    assert "No problem!" not in texts


def test_renaming_intents_changes_no_reply(folder, starter):
    renamed = [replace(one, intent=one.intent.upper()) for one in starter.responses]
    for mail in (MEETING, "Tuesday or Wednesday?"):
        before = offered(folder, starter.responses, mail)
        assert offered(folder, renamed, mail) == [(text, intent.upper()) for text, intent in before]


def test_a_blocked_text_does_not_return_through_a_slot(folder, starter):
    replace_responses(folder, starter.responses, ["Tuesday works for me."])
    texts = [one.text for one in Suggester.load(folder).suggest("Tuesday or Wednesday?").suggestions]
    assert ("Tuesday works for me." in texts, "Wednesday works for me." in texts) == (False, True)


def test_a_model_of_another_encoder_is_refused(folder):
    (folder / MANIFEST).write_text('{"format": 2, "encoder": "other/encoder"}')
    with pytest.raises(SmartReplyError, match="other/encoder"):
        load_model(folder)


def test_a_model_without_replies_stays_silent(folder):
    replace_responses(folder, [], [])
    assert Suggester.load(folder).suggest(MEETING, force=True).status == "uncertain"
