"""A disk and S3 keep the same promises."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from manualqa import ManualQAError
from manualqa.infra.storage import absolute, open_folder, read_file


def test_files_are_written_listed_and_deleted(folder):
    assert list(folder.walk()) == []
    names = {"a/ü + 100%.pdf", "a/b/c.pdf", "ab.pdf"}
    for name in names:
        folder.write(name, name.encode())
    assert {file.name for file in folder.walk()} == names
    assert {file.name for file in folder.walk("a")} == names - {"ab.pdf"}
    assert all(folder.read(name) == folder.local_path(name).read_bytes() == name.encode() for name in names)
    assert folder.touch("a/ü + 100%.pdf")
    assert folder.read("a/ü + 100%.pdf") == "a/ü + 100%.pdf".encode()
    folder.delete("ab.pdf")
    folder.delete("ab.pdf")
    assert (folder.info("ab.pdf"), folder.info("a"), folder.touch("ab.pdf")) == (None, None, False)
    with pytest.raises(FileNotFoundError):
        folder.read("ab.pdf")


def test_of_many_creators_one_wins(folder):
    def create(number):
        try:
            folder.create("commit", b"%d" % number)
        except FileExistsError:
            return None
        return b"%d" % number

    with ThreadPoolExecutor(8) as threads:
        assert list(filter(None, threads.map(create, range(8)))) == [folder.read("commit")]
    assert [file.name for file in folder.walk()] == ["commit"]


def test_a_link_that_stands_although_nfs_reports_failure_is_a_success(tmp_path, monkeypatch):
    link = os.link
    monkeypatch.setattr(os, "link", lambda *paths: [link(*paths), link(*paths)])
    open_folder(tmp_path).create("commit", b"mine")
    with pytest.raises(FileExistsError):
        open_folder(tmp_path).create("commit", b"mine")


def test_a_version_changes_with_content_of_the_same_size(folder):
    folder.write("m", b"one")
    [listed] = folder.walk()
    assert folder.info("m").version == listed.version
    folder.write("other", b"")
    folder.write("m", b"two")
    if not folder.url.startswith("s3://"):
        os.utime(folder.local_path("m"), (listed.modified, listed.modified))
    assert folder.info("m").version != listed.version


def test_a_large_file_is_refused_by_its_size(folder):
    folder.write("q.csv", b"x" * 11)
    with pytest.raises(ManualQAError, match="11 bytes, over the limit of 10"):
        read_file(f"{folder.url}/q.csv", 10)


def test_a_link_back_up_the_tree_is_not_followed(tmp_path):
    folder = open_folder(tmp_path)
    folder.write("a/m.pdf", b"")
    (tmp_path / "a/loop").symlink_to(tmp_path)
    assert [file.name for file in folder.walk()] == ["a/m.pdf"]


@pytest.mark.parametrize("location", ["", "s3://", "gs://bucket/manuals", "s3://key:secret@bucket/manuals"])
def test_a_location_that_cannot_work_is_refused(location):
    with pytest.raises(ManualQAError) as refusal:
        absolute(location)
    assert "secret" not in str(refusal.value)
