import csv

import pytest

from smartreply.errors import SmartReplyError
from smartreply.model.responses import response_id
from smartreply_graph.curation import Curated, served_responses
from smartreply_graph.decisions import read_decisions
from smartreply_graph.review.spreadsheet import COLUMNS, export_csv, import_csv


def exported(work):
    export_csv(work, work / "out.csv")
    with (work / "out.csv").open(encoding="utf-8-sig", newline="") as stream:
        return {row["text"]: row for row in csv.DictReader(stream)}


def apply(work, content):
    (work / "in.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    import_csv(work, work / "in.csv")
    return {response.text: response for response in served_responses(work)}


def apply_rows(work, rows):
    return apply(work, "\n".join(",".join(f'"{cell}"' for cell in row) for row in [COLUMNS, *map(dict.values, rows)]))


def test_an_unchanged_export_decides_nothing(work):
    assert tuple(exported(work)["Yes."]) == ("id", "text", "intent", "polarity", "status")
    import_csv(work, work / "out.csv")
    assert read_decisions(work).model_dump(exclude_defaults=True) == {"format": 1}


def test_edited_cells_are_applied(work):
    rows = exported(work)
    rows["Yep!"]["status"] = "Blocked"
    rows["Nope."]["text"] = "Nope, sorry!"
    rows["Will do."]["intent"] = "can_do"
    rows["Agreed."] |= {"id": "1.23E+11", "status": "approved"}
    for row in rows.values():
        row["polarity"] = "positive" if row["intent"] == "looks_good" else row["polarity"]
    served = apply_rows(work, rows.values())
    assert "Yep!" not in served
    assert served["Nope, sorry!"].id == response_id("Nope.")
    assert (served["Will do."].intent, served["Will do."].polarity) == ("can_do", "positive")
    assert served["Looks great!"].polarity == "positive"
    assert exported(work)["Agreed."]["status"] == "approved"


@pytest.mark.parametrize(
    "content",
    [
        'text\n"Sorry, I can\'t make it to that."\nYour kayak is déjà packed.\n',
        "\ufeffText\r\nSorry, I can't make it to that.\r\n\r\nYour kayak is déjà packed.",
        "Saved replies;\n;\nOwner;TEXT \nAda;Sorry, I can't make it to that.\n;\nBo;Your kayak is déjà packed.\n",
        "text\tnote\nSorry, I can't make it to that.\t\nYour kayak is déjà packed.\tnew\n",
    ],
)
def test_saved_replies_are_approved_in_a_fitting_intent(work, content):
    served = apply(work, content)
    assert served["Sorry, I can't make it to that."].polarity == "negative"
    assert served["Your kayak is déjà packed."].intent.startswith("saved_")
    assert [decided.status for decided in read_decisions(work).replies.values()] == ["approved"] * 2


def test_saved_replies_do_not_lift_a_block(work):
    apply(work, "text,status\nYep!,blocked\nGo away.,blocked")
    assert not {"Yep!", "Go away."} & apply(work, "text\nYep!\nGo away.").keys()


def test_a_formula_is_exported_as_text_and_read_back(work):
    apply(work, "text\n=SUM(A1) is right\n+1 from me")
    assert {"'=SUM(A1) is right", "'+1 from me"} <= exported(work).keys()
    import_csv(work, work / "out.csv")
    assert Curated.read(work).reply(response_id("+1 from me")).text == "+1 from me"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",Yes.,,,perhaps", "the status 'perhaps'"),
        (",Yes.,,up,", "the polarity 'up'"),
        ("abc,Who knows.,,,", "no reply has the id 'abc'"),
        (",,yes,,approved", "at least one word"),
        (",Thanks <name>,,,", "nothing would fill in <name>"),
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


@pytest.mark.parametrize(("content", "cause"), [(b"", "no header"), ("text\ncafé".encode("cp1252"), "not UTF-8")])
def test_an_unreadable_file_is_refused(work, content, cause):
    with pytest.raises(SmartReplyError, match=cause):
        apply(work, content)
