import pytest

from manualqa.infra.storage import open_folder


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("MANUALQA_CACHE", str(tmp_path / "cache"))


@pytest.fixture(params=["local", "s3"])
def folder(request, tmp_path):
    root = request.getfixturevalue("bucket") if request.param == "s3" else tmp_path
    return open_folder(f"{root}/a folder")
