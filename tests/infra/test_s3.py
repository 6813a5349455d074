import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from manualqa.infra.storage import open_folder


def test_a_listing_goes_past_its_first_page(bucket):
    folder, names = open_folder(bucket), [f"{number:04}" for number in range(1001)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda name: folder.write(name, b""), names))
    assert [file.name for file in folder.walk()] == names


def test_a_large_file_goes_up_in_parts(bucket, tmp_path):
    folder, data = open_folder(bucket), os.urandom(9 * 1024**2)
    (tmp_path / "large").write_bytes(data)
    folder.upload("large", tmp_path / "large")
    assert folder.info("large").version.endswith('-2"')
    assert folder.read("large") == data


def test_the_cache_drops_what_was_used_longest_ago(bucket, monkeypatch):
    monkeypatch.setenv("MANUALQA_CACHE_GB", "3.5e-6")
    folder, paths = open_folder(bucket), []
    for number in range(5):
        folder.write(str(number), bytes(1000))
        paths.append(folder.local_path(str(number)))
        os.utime(paths[-1], (number, number))
    assert [path.exists() for path in paths] == [False, False, True, True, True]
    folder.delete("4")
    assert folder.local_path("4").read_bytes() == bytes(1000)


def test_errors_name_the_cause_and_no_credential(bucket, monkeypatch):
    with pytest.raises(OSError, match="NoSuchBucket"):
        list(open_folder(f"{bucket}-missing").walk())
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "mistyped-key")
    with pytest.raises(OSError, match="InvalidAccessKeyId") as failure:
        open_folder(bucket).read("m.pdf")
    assert "mistyped" not in str(failure.value)
    assert not isinstance(failure.value, FileNotFoundError)
    monkeypatch.setenv("AWS_ENDPOINT_URL", "no url")
    with pytest.raises(OSError, match="AWS_ENDPOINT_URL"):
        open_folder(bucket)
