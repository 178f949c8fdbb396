import bz2
import gzip
import io
import lzma
import struct
import tarfile
import tracemalloc
import zipfile

import pytest

from smartreply.mail.mailboxes import archives, read_mail

TEXTS = [f"Is box {number} packed?" for number in range(200)]
MESSAGES = {f"{number}.eml": f"Subject: Box\n\n{text}\n".encode() for number, text in enumerate(TEXTS)}
MBOX = b"".join(b"From - \n" + message + b"\n" * 8_000 for message in MESSAGES.values())


def tar(files):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        for name, content in files.items():
            header = tarfile.TarInfo(name)
            header.size = len(content)
            archive.addfile(header, io.BytesIO(content))
    return buffer.getvalue()


def zipped(files, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def in_pieces(compress, content):
    return b"".join(compress(content[start : start + 30_000]) for start in range(0, len(content), 30_000))


def read(folder, name, content):
    """The texts, and the items that are errors."""
    (folder / name).write_bytes(content)
    items = list(read_mail([folder / name]))
    return [item.email.text for item in items if item.email], [item for item in items if item.error]


TAR = tar(MESSAGES)
WHOLE = {
    "members.tar.gz": in_pieces(gzip.compress, TAR),
    "streams.tar.bz2": in_pieces(bz2.compress, TAR),
    "streams.txz": in_pieces(lzma.compress, TAR),
    "unpacked-by-a-browser.tgz": TAR,
    "joined.tar": tar(dict(list(MESSAGES.items())[:50])) + tar(dict(list(MESSAGES.items())[50:])),
    "table.tgz": gzip.compress(tar({"a.csv": "\n".join(["message", *TEXTS]).encode()})),
    "zip.tgz": gzip.compress(tar({"a.zip": zipped(MESSAGES)})),
    "tgz.zip": zipped({"a.tgz": gzip.compress(TAR)}),
    "a.zip.gz": gzip.compress(zipped(MESSAGES)),
    "bzip2.zip": zipped(MESSAGES, zipfile.ZIP_BZIP2),
    "lzma.zip": zipped({"a.mbox": MBOX}, zipfile.ZIP_LZMA),
    "maildir.tar": tar(MESSAGES | {"box/tmp/1767607200.M1P2.host": b"Subject: Half"}),
}


@pytest.mark.parametrize("name", WHOLE)
def test_an_odd_but_sound_archive_is_read_whole(name, tmp_path):
    assert read(tmp_path, name, WHOLE[name]) == (TEXTS, [])


def test_a_damaged_header_costs_one_file_and_is_reported(tmp_path):
    texts, [error] = read(tmp_path, "a.tar", TAR.replace(b"50.eml", b"5?.eml", 1))
    assert texts == TEXTS[:50] + TEXTS[51:]
    assert (error.is_file, "header is damaged" in error.error) == (True, True)


@pytest.mark.parametrize("length", [51_200, 51_300, 51_720])
def test_a_tar_that_is_cut_short_gives_what_precedes_the_cut_and_says_so(length, tmp_path):
    texts, errors = read(tmp_path, "a.tar", TAR[:length])
    assert texts == TEXTS[:50]
    assert errors[-1].is_file


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.tgz", gzip.compress(TAR, 0)), ("a.mbox.gz", gzip.compress(MBOX, 0)), ("a.zip", zipped({"a.mbox": MBOX}))],
    ids=["tgz", "gz", "zip"],
)
def test_text_that_fails_its_checksum_is_never_taken_for_mail(name, content, tmp_path):
    texts, [error] = read(tmp_path, name, content.replace(b"box 3 ", b"fox 3 "))
    assert (texts, error.is_file, "CRC" in error.error) == ([], True, True)


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
@pytest.mark.parametrize("admits_its_size", [True, False])
def test_a_member_that_swells_is_refused_without_being_held(method, admits_its_size, tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_INNER_BYTES", 2**20)
    big = b"Subject: Box\n\n" + bytes(2**24)
    content = zipped({"big.eml": big, "0.eml": MESSAGES["0.eml"]}, method)
    if not admits_its_size:
        content = content.replace(struct.pack("<I", len(big)), struct.pack("<I", 100))
    tracemalloc.start()
    texts, errors = read(tmp_path, "a.zip", content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (texts, len(errors)) == (TEXTS[:1], 1)
    assert peak < len(big) / 2


def test_a_gz_that_swells_and_a_huge_inner_archive_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_INNER_BYTES", 10_000)
    assert "times the archive's size" in read(tmp_path, "a.gz", gzip.compress(bytes(2**22)))[1][0].error
    assert "unpack the outer" in read(tmp_path, "a.tar", tar({"a.zip": zipped(MESSAGES)}))[1][0].error


def test_a_name_that_is_not_utf8_is_spelt_out_or_reported(tmp_path):
    (tmp_path / "a.tar").write_bytes(tar({"caf\udce9/1.eml": MESSAGES["0.eml"]}))
    [item] = read_mail([tmp_path / "a.tar"])
    assert item.folder.endswith(r"a.tar/caf\udce9")
    lying = zipped({"café.eml": MESSAGES["0.eml"]}).replace("é".encode(), b"\xe9\xe9")
    assert "not the UTF-8" in read(tmp_path, "a.zip", lying)[1][0].error


def test_a_link_in_a_tar_is_reported(tmp_path):
    link = tarfile.TarInfo("b.eml")
    link.type, link.linkname = tarfile.LNKTYPE, "0.eml"
    texts, [error] = read(tmp_path, "a.tar", link.tobuf() + TAR)
    assert (texts, error.error) == (TEXTS, "a link to 0.eml, which is not followed")
