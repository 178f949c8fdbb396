import pytest
from apache_beam.io.aws import s3io
from apache_beam.io.aws.clients.s3.fake_client import FakeFile, FakeS3Client

from smartreply_pipelines.storage import list_anywhere, remove

KEYS = ["G/1.eml", "[Gmail]/1.eml", "[Gmail]/Sent/2.eml", "[Gmail].mbox", "why?/1.eml", "whys/1.eml"]


@pytest.fixture
def bucket(monkeypatch):
    client, connect = FakeS3Client(), s3io.S3IO
    for key in KEYS:
        client.add_file(FakeFile("b", key, b"Subject: Hi"))
    monkeypatch.setattr(s3io, "S3IO", lambda options: connect(client))
    return client


@pytest.mark.parametrize(("name", "keys"), [("[Gmail]", KEYS[1:3]), ("[Gmail].mbox", KEYS[3:4]), ("why?", KEYS[4:5])])
def test_a_name_in_a_bucket_is_no_pattern(bucket, name, keys):
    assert [piece.name for piece in list_anywhere(f"s3://b/{name}")] == keys
    remove(f"s3://b/{name}")
    assert {key for _, key in bucket.files} == set(KEYS) - set(keys)
