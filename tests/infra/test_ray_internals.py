import re
from pathlib import Path
from types import SimpleNamespace

import pytest

import manualqa
from manualqa.infra.ray_internals import replaced


def test_a_patch_on_a_name_that_ray_no_longer_has_fails():
    with (
        pytest.raises(manualqa.ManualQAError, match="has no start_monitor"),
        replaced(SimpleNamespace(), "start_monitor", 1),
    ):
        pass


def test_no_other_module_uses_rays_private_api_or_a_mock():
    sources = Path(manualqa.__file__).parent.rglob("*.py")
    users = [path.name for path in sources if re.search(r"ray\._|unittest", path.read_text(encoding="utf-8"))]
    assert users == ["ray_internals.py"]
