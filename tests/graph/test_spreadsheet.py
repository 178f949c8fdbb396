import csv
import io
import shutil

import pytest

from smartreply.errors import SmartReplyError
from smartreply.model.responses import response_id
from smartreply_graph.curation import Curated, served_responses
from smartreply_graph.decisions import read_decisions
from smartreply_graph.review import actions
from smartreply_graph.review.editing import editing
from smartreply_graph.review.spreadsheet import export_csv, import_csv

RETURNS = "Returns are free within 30 days.\n\nPrint a label at https://example.com/returns."
FIRST_COLUMNS = ("id", "text", "intent", "polarity", "status")


@pytest.fixture
def work(shop):
    shutil.rmtree(shop / "model")
    return shop


def exported(work):
    (work / "out.csv").unlink(missing_ok=True)
    export_csv(work, work / "out.csv")
    with (work / "out.csv").open(encoding="utf-8-sig", newline="") as stream:
        return {row["text"]: row for row in csv.DictReader(stream)}


def as_csv(rows, columns=None):
    content, rows = io.StringIO(), list(rows)
    writer = csv.DictWriter(content, columns or rows[0], extrasaction="ignore")
    writer.writeheader()
    writer.writerows(rows)
    return content.getvalue()


def apply(work, content):
    (work / "in.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return import_csv(work, work / "in.csv")


def served(work):
    return {response.text: response for response in served_responses(work)}


def test_an_export_opens_with_the_proposals_and_decides_nothing(work):
    rows = exported(work)
    assert [rows[RETURNS][name] for name in ("status", "origin", "title", "count")] == [
        "unreviewed",
        "answer",
        "Returns",
        "50",
    ]
    assert RETURNS in list(rows)[:4]
    assert import_csv(work, work / "out.csv") == ["nothing changed"]
    assert not (work / "decisions.json").exists()


def test_edited_cells_are_applied_and_told(work):
    rows = exported(work)
    rows["Yep!"]["status"] = "Blocked"
    rows["Nope."] |= {"id": "1.23E+11", "text": "Nope, sorry!"}
    rows["Will do."]["intent"] = "can_do"
    rows[RETURNS]["status"] = "approved"
    rows["Looks fine to me."]["polarity"] = "positive"
    rows["copy"] = rows["Yes."] | {"id": "", "text": "Righto!", "status": ""}
    assert set(apply(work, as_csv(rows.values()))) == {
        "blocked 1: “Yep!”",
        "reworded 1: “Nope, sorry!”",
        "moved 1: “Will do.”",
        "approved 1: “Returns”",
        "added 1: “Righto!”",
        "made looks_good positive",
    }
    now = served(work)
    assert "Yep!" not in now and {"Yes.", RETURNS} <= now.keys()
    assert now["Nope, sorry!"].id == response_id("Nope.")
    assert (now["Will do."].intent, now["Will do."].polarity) == ("can_do", "positive")
    assert now["Looks great!"].polarity == "positive"
    assert import_csv(work, work / "in.csv") == ["nothing changed"]


@pytest.mark.parametrize("columns", [None, FIRST_COLUMNS])
def test_an_old_export_undoes_no_later_decision(work, columns):
    with editing(work) as curated:
        actions.set_status(curated, [response_id("Yep!")], "approved")
        deleted = actions.add(curated, "Righto!", "yes")
    rows = exported(work)
    with editing(work) as curated:
        actions.set_status(curated, [response_id("Yep!"), response_id("Agreed."), deleted], "blocked")
        actions.reword(curated, response_id("Nope."), "Nope, sorry!")
        actions.move(curated, [response_id("Will do.")], "can_do")
        actions.rename(curated, "great", "splendid")
        actions.set_polarity(curated, "looks_good", "positive")
    before = served(work)
    rows[RETURNS]["status"] = rows["Nope."]["status"] = "approved"
    assert apply(work, as_csv(rows.values(), columns))[0] == "approved 2: “Nope, sorry!” and “Returns”"
    assert {text: one for text, one in served(work).items() if text != RETURNS} == before


def test_a_cell_that_was_edited_in_both_places_refuses_the_import(work):
    rows = exported(work)
    with editing(work) as curated:
        actions.set_status(curated, [response_id("Yep!")], "blocked")
    rows["Yep!"]["status"] = rows[RETURNS]["status"] = "approved"
    with pytest.raises(SmartReplyError, match=r"line \d+: the status of “Yep!” .* has become “blocked”"):
        apply(work, as_csv(rows.values()))
    assert not {"Yep!", RETURNS} & served(work).keys()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_saving_an_export_in_excel_edits_nothing(work, encoding):
    apply(work, 'title,text\nThanks,"Merci 🙏, Łukasz’s café owes you £5.\n\nAll well?"')
    content = as_csv(exported(work).values()).replace("\n\n", "\r\n\r\n")
    assert apply(work, content.encode(encoding, errors="replace")) == ["nothing changed"]


def test_a_table_of_saved_answers_is_imported_whole_and_as_written(work):
    answers = [
        ("Shipping", "Hi {{contact.name}},\n\nIt costs $5.  See https://example.com/a_b?c=1\n\n\t1. Call +1 555 0100"),
        ("Shipping", "Hi {{contact.name}},\n\nIt costs £5.  See https://example.com/a_b?c=1\n\n\t1. Call +1 555 0100"),
        ("Yes", "No, we don't ship abroad. " + "More will follow. " * 275 + "Bye."),
        ("", "Write to <email>, quoting {order}."),
        ("Sending things back", RETURNS),
        ("Router", "Please restart the router."),
    ]
    apply(work, as_csv({"title": title, "text": text} for title, text in answers))
    responses = [one for one in served_responses(work) if one.origin == "answer"]
    assert sorted((one.title, one.text) for one in responses) == sorted(answers)
    assert len({one.intent for one in responses} - {"yes", "restart_router"}) == len(answers)
    assert {decided.status for decided in read_decisions(work).replies.values()} == {"approved"}
    assert import_csv(work, work / "in.csv") == ["nothing changed"]


@pytest.mark.parametrize(
    "content",
    [
        'text\n"Sorry, I can\'t make it to that."\nYour kayak is déjà packed.\n',
        "\ufeffText\r\nSorry, I can't make it to that.\r\n\r\nYour kayak is déjà packed.",
        "Saved replies;\n;\nOwner;TEXT \nAda;Sorry, I can't make it to that.\n;\nBo;Your kayak is déjà packed.\n",
        "text\tnote\nSorry, I can't make it to that.\t\nYour kayak is déjà packed.\tnew\n".encode("utf-16"),
        "text\rSorry, I can't make it to that.\rYour kayak is déjà packed.".encode("cp1252"),
        "text\nSorry, I can't make it to that.\nYour kayak is de\u0301ja\u0300 packed.",
    ],
)
def test_listed_sentences_are_approved_in_a_fitting_intent(work, content):
    apply(work, content)
    assert served(work)["Sorry, I can't make it to that."].polarity == "negative"
    assert served(work)["Your kayak is déjà packed."].intent == "your_kayak_is_déjà_packed"
    assert [decided.status for decided in read_decisions(work).replies.values()] == ["approved"] * 2


def test_a_list_neither_lifts_a_block_nor_rewords(work):
    apply(work, "text,status\nYep!,blocked\nGo away.,blocked")
    assert "left “Yep!” and “Go away.” blocked" in apply(work, "text\nYep!\nGo away.\nagreed")[1]
    assert {"Yep!", "Go away.", "agreed", "Agreed."} & served(work).keys() == {"Agreed."}


def test_a_formula_is_exported_as_text_and_read_back(work):
    apply(work, "title,text\n@home,=SUM(A1) is right\n,+1 from me")
    rows = exported(work)
    assert rows["'=SUM(A1) is right"]["title"] == "'@home"
    rows["'+1 from me"]["text"] = "'+2 from me"
    assert apply(work, as_csv(rows.values())) == ["reworded 1: “+2 from me”"]
    assert Curated.read(work).reply(response_id("+1 from me")).text == "+2 from me"


def test_an_export_is_private_and_replaces_only_one_that_is_spent(work):
    rows, file = exported(work), work / "in.csv"
    rows["Yep!"]["status"] = "blocked"
    for content in ("text\nYes.\n", "From ann@example.com\n", as_csv(rows.values())):
        file.write_bytes(content.encode())
        with pytest.raises(SmartReplyError, match="is no export, or holds edits"):
            export_csv(work, file)
        assert file.read_bytes() == content.encode()
    import_csv(work, file)
    assert export_csv(work, file) == len(rows)
    assert file.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",Yes.,,,perhaps", "the status 'perhaps'"),
        (",Yes.,,up,", "the polarity 'up'"),
        ("abc,Who knows.,,,", "no reply has the id 'abc'"),
        (",,yes,,approved", "at least one word"),
        (",Thanks <name>,,,", "nothing would fill in <name>"),
        (",Pay with 4111 1111 1111 1111.,,,", "cannot hold a password, a card number"),
        (",Well, then,yes,positive,approved", "more cells than the header"),
        (',"Never closed,,,', "unexpected end of data"),
        (",Yep!,,,approved", "same reply is on line 2"),
        (",Yes.,yes,negative,", "positive on line 2"),
        (",Rather a yes.,no,positive,", "no is negative"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_applied(work, row, cause):
    with pytest.raises(SmartReplyError, match=f"line 4: .*{cause}"):
        apply(work, f"id,text,intent,polarity,status\n,Yep!,yes,positive,blocked\n\n{row}\n")
    assert not (work / "decisions.json").exists()


@pytest.mark.parametrize(("content", "cause"), [(b"", "no header"), (b"PK\x03\x04", "save it as CSV")])
def test_an_unreadable_file_is_refused(work, content, cause):
    with pytest.raises(SmartReplyError, match=cause):
        apply(work, content)
