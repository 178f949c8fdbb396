import errno
import gzip
import io
import mailbox
import shutil
import subprocess
import sys
import zipfile
from functools import partial
from pathlib import Path

import pytest

from smartreply import SmartReplyError
from smartreply.mail.mailboxes import find_files, read_mail
from smartreply.mail.mailboxes.files import share_out
from smartreply.mail.mailboxes.formats import read_piece
from smartreply.mail.mailboxes.source import ReadFailure

TEXTS = ["Can you come at noon?", "The plan changed.\nFrom now on we meet at the café.", "Is the report ready?"]


def raw(text, *headers):
    return "\n".join(
        ["From: ann@example.com", "Content-Type: text/plain; charset=utf-8", *headers, "", text, ""]
    ).encode()


def as_mbox(*messages):
    return b"".join(b"From - Mon Jan 05 10:00:00 2026\n" + message + b"\n" for message in messages)


MBOX = as_mbox(*map(raw, TEXTS))


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def emls(folder):
    for number, text in enumerate(TEXTS):
        write(folder / "mail" / f"{number}.eml", raw(text))
    return folder / "mail"


def maildir(folder):
    for number, text in enumerate(TEXTS):
        write(folder / "Maildir" / "cur" / f"176760{number}.M1P2.example.com:2,S", raw(text))
    write(folder / "Maildir" / "dovecot-uidlist", b"3 V1 N4\n")
    write(folder / "Maildir" / "tmp" / "1767609000.M1P2.example.com", raw("Not yet deliv"))
    return folder / "Maildir"


def apple(folder):
    for number, text in enumerate(TEXTS):
        content = b"%-10d\n%s<?xml?>\n<plist/>\n" % (len(raw(text)), raw(text))
        write(folder / "INBOX.mbox" / "7C1E" / "Data" / str(number) / "Messages" / f"{number}.emlx", content)
    return folder / "INBOX.mbox"


def named_like_indexes(folder):
    write(folder / "mail" / "courier delay.eml", raw(TEXTS[0]))
    write(folder / "mail" / "subscriptions", as_mbox(*map(raw, TEXTS[1:])))
    write(folder / "mail" / "courierimapuiddb", b"1 2 3")
    write(folder / "mail" / "._a.csv", b"\0\5")
    return folder / "mail"


def thunderbird(folder):
    write(folder / "profile" / "Mail" / "[Gmail].sbd" / "Inbox", MBOX)
    write(folder / "profile" / "Mail" / "[Gmail].sbd" / "Inbox.msf", b'// <!-- <mdb:mork:z v="1.4"/> -->')
    write(folder / "profile" / "Mail" / "Trash", b"")
    write(folder / "profile" / ".DS_Store", b"\0\0\0\1Bud1")
    return folder / "profile"


def escaped(folder):
    box = mailbox.mbox(folder / "box")
    for text in TEXTS:
        box.add(raw(text))
    box.close()
    return folder / "box"


def archive(kind, make, folder):
    make(folder / "inside")
    return shutil.make_archive(folder / "export", kind, folder / "inside")


def zipped(folder):
    with zipfile.ZipFile(folder / "takeout.zip", "w", zipfile.ZIP_DEFLATED) as bundle:
        bundle.writestr("Takeout/Mail/All mail.mbox.gz", gzip.compress(MBOX))
        bundle.writestr("Takeout/archive_browser.html", "<html></html>")
        bundle.writestr("__MACOSX/Takeout/._Mail", b"\0\5")
    return folder / "takeout.zip"


FORMS = {
    "mbox": lambda folder: write(folder / "a.mbox", MBOX),
    "crlf": lambda folder: write(folder / "a.mbox", MBOX.replace(b"\n", b"\r\n")),
    "byte-order mark": lambda folder: write(folder / "a.mbox", b"\xef\xbb\xbf\n" + MBOX),
    "gz": lambda folder: write(folder / "a.mbox.gz", gzip.compress(MBOX)),
    "escaped": escaped,
    "eml": emls,
    "maildir": maildir,
    "apple": apple,
    "named like indexes": named_like_indexes,
    "thunderbird": thunderbird,
    "zip": zipped,
    "tar": partial(archive, "tar", maildir),
    "tar.gz": partial(archive, "gztar", thunderbird),
    "tar.xz": partial(archive, "xztar", emls),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_mail(form, tmp_path):
    items = list(read_mail([FORMS[form](tmp_path)]))
    assert [item.error or item.email.text for item in items] == TEXTS
    assert len({item.source for item in items}) == len(TEXTS)
    assert len({item.folder for item in items}) == 1 or form == "named like indexes"


@pytest.mark.parametrize("form", FORMS)
def test_workers_that_share_the_files_read_what_one_reader_does(form, tmp_path):
    path = str(FORMS[form](tmp_path))
    pieces = [piece for load in share_out(find_files([path]), most_bytes=50, most_files=2) for piece in load]
    assert [item for piece in pieces for item in read_piece(piece, partial(open, mode="rb"))] == list(read_mail([path]))


def test_takeout_labels_skip_unwanted_mail_and_mark_sent_mail_in_any_language(tmp_path):
    labels = [
        "Inbox,Spam filters",
        "Spam",
        "Sent,Trash",
        "=?UTF-8?Q?Entw=C3=BCrfe?=",
        "Chat",
        "Geöffnet,Gesendet",
        "送信済み",
    ]
    path = write(tmp_path / "all.mbox", as_mbox(*(raw(str(n), f"X-Gmail-Labels: {x}") for n, x in enumerate(labels))))
    assert [(item.email.text, item.role) for item in read_mail([path])] == [("0", ""), ("5", "sent"), ("6", "sent")]


@pytest.mark.parametrize(
    ("labels", "role"),
    [("Sent,Concept", "sent"), ("Inbox,Templates", ""), ("Archived,Junk", ""), ("Gesendet,Draft", "sent")],
)
def test_a_users_own_label_hides_no_mail(labels, role, tmp_path):
    assert [x.role for x in read_mail([write(tmp_path / "a.eml", raw("Hi", f"X-Gmail-Labels: {labels}"))])] == [role]


def test_what_thunderbird_deleted_but_left_in_the_file_is_skipped(tmp_path):
    path = write(
        tmp_path / "Inbox", as_mbox(raw("Gone", "X-Mozilla-Status: 0009"), raw("Here", "X-Mozilla-Status: 0001"))
    )
    assert [item.email.text for item in read_mail([path])] == ["Here"]


@pytest.mark.parametrize(
    ("name", "role"),
    [
        ("ann/_sent_mail/1.", "sent"),
        (".INBOX.Sent/cur/1:2,S", "sent"),
        ("cur/1:2,ST", "trash"),
        ("Junk/1.eml", "spam"),
        ("consent/spam.eml", ""),
        ("li.bin/inbox/1.", ""),
        ("chat.example.com/INBOX/1.eml", ""),
        ("INBOX.Trash/1.eml", "trash"),
        ("[Gmail].Sent Mail/cur/1:2,S", "sent"),
        ("Sent.sbd/2025/1.eml", "sent"),
        ("Sent Messages.mbox/1.eml", "sent"),
    ],
)
def test_folders_below_the_path_given_tell_a_role(name, role, tmp_path):
    write(tmp_path / "drafts" / "mail" / name, raw("Hello"))
    assert [item.role for item in read_mail([tmp_path / "drafts" / "mail"])] == [role]


@pytest.mark.parametrize(
    ("name", "tool"), [("a.pst", "readpst"), ("a.MSG", "msgconvert"), ("a.xlsx", "CSV"), ("a.7z", "unpack")]
)
def test_a_file_that_needs_converting_says_how(name, tool, tmp_path):
    path = write(tmp_path / name, b"\xd0\xcf\x11\xe0")
    with pytest.raises(SmartReplyError, match=tool):
        list(read_mail([path]))
    assert [tool in item.error for item in read_mail([tmp_path])] == [True]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.eml", b"", "empty"),
        ("a.eml", b"\x89PNG", "not a message"),
        ("a.zip", b"PK\3\4 cut short", "cannot be read"),
        ("a.mbox", MBOX.replace(b"\n", b"\r"), "line ends"),
        ("a.tar", b"no tar", "cannot be read"),
        ("a.mbox.gz", gzip.compress(MBOX)[:-20], "cannot be read"),
        ("a.gz.gz.gz.gz", gzip.compress(gzip.compress(gzip.compress(gzip.compress(MBOX)))), "nested"),
    ],
    ids=range(7),
)
def test_a_damaged_file_is_reported_and_the_rest_is_read(name, content, cause, tmp_path):
    write(tmp_path / name, content)
    write(tmp_path / "b.eml", raw("Hello"))
    damaged, good = read_mail([tmp_path])
    assert cause in damaged.error
    assert good.email.text == "Hello"


def test_a_link_to_a_folder_above_is_not_followed(tmp_path):
    (emls(tmp_path) / "up").symlink_to(tmp_path)
    assert len(list(read_mail([tmp_path]))) == len(TEXTS)


def test_what_cannot_be_opened_is_reported_and_the_rest_is_read(tmp_path, monkeypatch):
    def refusing(call):
        def refuse(path, *given, **named):
            if path.name in ("lost+found", "locked"):
                raise PermissionError(errno.EACCES, "Permission denied")
            return call(path, *given, **named)

        return refuse

    mail = emls(tmp_path)
    (mail / "dangling").symlink_to("nowhere")
    (mail / "loop").symlink_to("loop")
    (mail / "lost+found").mkdir()
    write(mail / "locked", MBOX)
    for name in ("open", "iterdir"):  # Modes would not stop root.
        monkeypatch.setattr(Path, name, refusing(getattr(Path, name)))
    found = [Path(item.source).name if item.is_file else item.email.text for item in read_mail([mail])]
    assert found == [*TEXTS, "dangling", "locked", "loop", "lost+found"]


@pytest.mark.parametrize("change", [Path.unlink, lambda path: path.write_bytes(MBOX[:150])])
def test_a_mailbox_that_vanishes_or_shrinks_fails_the_read(change, tmp_path):
    *_, [last] = share_out(find_files([str(write(tmp_path / "a.mbox", MBOX))]), most_bytes=100, most_files=1)
    change(tmp_path / "a.mbox")
    with pytest.raises(ReadFailure, match="a.mbox: reading failed"):
        list(read_piece(last, partial(open, mode="rb")))


@pytest.mark.parametrize("form", ["mbox", "gz", "zip", "tar.gz"])
def test_a_failing_disk_is_not_taken_for_a_damaged_file(form, tmp_path):
    class Failing(io.FileIO):
        def read(self, size):
            if self.tell():
                raise OSError(errno.EIO, "Input/output error")
            return super().read(min(size, 100))

    [piece] = find_files([str(FORMS[form](tmp_path))])
    with pytest.raises(ReadFailure, match="Input/output error"):
        list(read_piece(piece, Failing))


def test_a_missing_path_and_a_folder_without_mail_are_errors(tmp_path):
    with pytest.raises(SmartReplyError, match="no such file"):
        next(read_mail([emls(tmp_path / "some"), tmp_path / "missing"]))
    with pytest.raises(SmartReplyError, match="no mail found"):
        list(read_mail([write(tmp_path / "photos" / "a.png", b"\x89PNG").parent]))


def test_reading_mail_imports_neither_beam_nor_pandas():
    code = "import sys, smartreply.mail.mailboxes; print(*{'apache_beam', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
