import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smartreply.mail.mailboxes import read_mail, rows
from smartreply.mail.mailboxes.tables import read_csv

ROWS = [("Is it ready, or not?", "Yes; it is."), ("Café at noon?\nOr at one?", "")]
TABLES = {
    "plain.csv": 'message,reply\n"Is it ready, or not?",Yes; it is.\n"Café at noon?\nOr at one?",\n',
    "typed.csv": 'message, reply\n"Is it ready, or not?", "Yes; it is."\n"Café at noon?\nOr at one?", \n',
    "excel.CSV": '\ufeffMessage;REPLY\r\nIs it ready, or not?;"Yes; it is."\r\n;\r\n"Café at noon?\r\nOr at one?";\r\n',
    "title.csv": "Message,\n\nAgent_Reply, Customer message \n"
    'Yes; it is.,"Is it ready, or not?"\n,"Café at noon?\nOr at one?"',
    "tabs.tsv": 'question\tanswer\tnotes\nIs it ready, or not?\tYes; it is.\tx\n"Café at noon?\nOr at one?"\n',
    "lines.jsonl": '\ufeff{"Message": "Is it ready, or not?", "reply": "Yes; it is."}\r\n\r\n'
    '{"body": "Café at noon?\\nOr at one?", "sent": null}',
}
TABLES["windows.csv"] = TABLES["plain.csv"].encode("cp1252")
TABLES["unicode.txt"] = TABLES["tabs.tsv"].replace("\n", "\r\n").encode("utf-16")
TABLES["powershell.jsonl"] = TABLES["lines.jsonl"].encode("utf-16-le")


def read(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_mail([folder / name]))


@pytest.mark.parametrize("name", TABLES)
def test_tables_read_the_same_however_they_were_saved(name, tmp_path):
    assert [(item.email.body, item.reply.body) for item in read(tmp_path, name, TABLES[name])] == ROWS


def test_optional_columns_name_the_people_and_the_row(tmp_path):
    [item] = read(tmp_path, "a.csv", "ID,From,Agent,Subject,Message,Reply\n7,ann@example.com,Bo,Bill,Paid?,Yes.\n")
    assert (item.id, item.email.sender, item.email.subject) == ("7", "ann@example.com", "Bill")
    assert (item.reply.sender, item.reply.to) == ("Bo", ("ann@example.com",))


def test_a_table_without_a_reply_column_says_nothing_about_replies(tmp_path):
    assert [item.reply for item in read(tmp_path, "a.csv", "message\nHello\n")] == [None]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "first,second\nHi,Yes\n", 'no column "message"'),
        ("a.csv", b"message,reply\nCaf\x81?,Oui\n", "save it as UTF-8"),
        ("a.csv", 'message,reply\nLunch?,"No, I am', "not paired"),
        ("a.txt", "Description\nA note, not a table.\n", "not a message"),
        ("a.csv", "message,reply\nReady, or not?,Yes\n", "too many cells"),
        ("a.jsonl", "[1]\n", "not a JSON object"),
        ("a.jsonl", '{"message": "Hi", "reply": 3}\n', '"reply" must be a string'),
    ],
)
def test_what_cannot_be_read_names_its_cause(name, content, cause, tmp_path):
    [item] = read(tmp_path, name, content)
    assert cause in item.error


def pairs(items):
    return [(item.email.body, item.reply.body) if item.email else item.source.rpartition(":")[2] for item in items]


@pytest.mark.parametrize(
    ("odd", "expected"),
    [
        (b'"Urgent" call me,"Yes, now"', [('"Urgent" call me', "Yes, now")]),
        (b'A 5" disk?,Yes', [('A 5" disk?', "Yes")]),
        (b'"Hi,Yes\nTea?,No', ["3", ("Tea?", "No")]),
        (b'"Hi\nhe said "no" again\nbye",Yes', ["3", "4", "5"]),
        (b"I\x92d like it,Yes", [("I’d like it", "Yes")]),
        (b'"Hi\n\x81\nbye",Yes', ["3"]),
        (b"x" * 5_000, ["3"]),
    ],
    ids=range(7),
)
def test_an_odd_row_is_read_or_reported_and_costs_no_other(odd, expected, tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "MAX_ROW_CHARACTERS", 1_000)
    content = "message,reply\nCafé?,Yes\n".encode() + odd + '\n"Dinner,\nor “supper”?",No\n'.encode()
    assert pairs(read(tmp_path, "a.csv", content)) == [("Café?", "Yes"), *expected, ("Dinner,\nor “supper”?", "No")]


def test_between_tabs_a_quotation_mark_may_be_text(tmp_path):
    cells = [('"Urgent: call', "Yes"), ("Lunch?", "No"), ('Is it 5"', "It is"), ('"Soon" you said', '"Yes')]
    assert pairs(read(tmp_path, "a.tsv", "\n".join(map("\t".join, [("message", "reply"), *cells])))) == cells


CELLS = st.text('ab ,;"\né', min_size=1).map(lambda text: f"x{text}")


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(CELLS, CELLS)), st.sampled_from(",;\t"), st.sampled_from(["utf-8", "cp1252", "utf-16"]))
def test_what_a_csv_writer_wrote_is_read_back(cells, delimiter, encoding):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows([("message", "reply"), *cells])
    assert pairs(read_csv(io.BufferedReader(io.BytesIO(text.getvalue().encode(encoding))), "a.csv")) == cells


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (["1/2/2026 3:14 PM", "1/13/26"], ["2026-01-02T15:14:00", "2026-01-13T00:00:00"]),
        (["01/02/2026", "", "13/02/2026"], ["2026-02-01T00:00:00", "", "2026-02-13T00:00:00"]),
        (["01.02.2026 09:00"], ["2026-02-01T09:00:00"]),
        (["2026/01/02", "5 Jan 2026"], ["2026-01-02T00:00:00", "2026-01-05T00:00:00"]),
        (["01/02/2026", "03/04/2026"], None),
        (["2026-01-02", "Mon, 5 Jan 2026 10:00:00 EST", "Monday", "46027"], None),
    ],
)
def test_dates_are_read_as_far_as_their_column_tells(written, expected, tmp_path):
    items = read(tmp_path, "a.csv", "\n".join(["date;message", *(f"{date};Hi" for date in written)]))
    assert [item.email.date for item in items] == (expected or written)


def test_outlooks_columns_of_names_and_addresses_are_joined(tmp_path):
    header = "Body,From: (Name),From: (Address),To: (Name),To: (Address)\n"
    [item] = read(tmp_path, "a.csv", header + 'Hi,"Lee, Ann",ann@example.com,Bo;Cy,bo@example.com;cy@example.com')
    assert item.email.sender == '"Lee, Ann" <ann@example.com>'
    assert item.email.to == ('"Bo" <bo@example.com>', '"Cy" <cy@example.com>')


def test_a_zendesk_ticket_gives_its_people_and_first_public_answer(tmp_path):
    comments = [(7, "Paid?", True), (9, "Check it.", False), (7, "Well?", True), (9, "Yes.", True)]
    ticket = {
        "description": "Paid?",
        "requester": {"id": 7, "name": "Ann", "email": "ann@example.com"},
        "assignee": {"id": 9, "name": "Bo", "email": None},
        "comments": [{"author_id": author, "body": body, "public": public} for author, body, public in comments],
    }
    [item] = read(tmp_path, "a.ndjson", json.dumps(ticket))
    assert (item.email.sender, item.reply.sender, item.reply.body) == ('"Ann" <ann@example.com>', "Bo", "Yes.")
