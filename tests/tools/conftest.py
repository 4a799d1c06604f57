import re

import pytest

from tests.tools.sources import write_skill


@pytest.fixture
def check(cli, tmp_path):
    """Write a skill, and assert that the findings are those that its comments mark."""

    def check(body, files=None, **options):
        result = cli("check", write_skill(tmp_path, body, files, **options))
        expected = [
            (f"{path}:{number}: {mark[1]}: ", mark[2])
            for path in sorted(tmp_path.rglob("*.py"))
            for number, line in enumerate(path.read_text().splitlines(), 1)
            if (mark := re.search(r"# (error|advice): (.+)", line))
        ]
        lines = result.stdout.splitlines()
        assert len(lines) == len(expected), result.stdout + result.stderr
        for line, (start, words) in zip(lines, expected, strict=True):
            assert line.startswith(start) and words in line
        assert result.returncode == any(": error: " in start for start, _ in expected)

    return check
