import pytest

from smartreply.mail.mailboxes import read_mail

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
        ("a.csv", "message,reply\nCafé?,Oui\n".encode("cp1252"), "save it as UTF-8"),
        ("a.csv", 'message,reply\n"Hi,Yes\nLunch?,No\n', "line 2"),
        ("a.csv", "message,reply\nReady, or not?,Yes\n", "too many cells"),
        ("a.jsonl", "[1]\n", "not a JSON object"),
        ("a.jsonl", '{"message": "Hi", "reply": 3}\n', '"reply" must be a string'),
    ],
)
def test_what_cannot_be_read_names_its_cause(name, content, cause, tmp_path):
    [item] = read(tmp_path, name, content)
    assert cause in item.error
