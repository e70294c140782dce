"""An installed copy does the main job, away from the checkout. Run these with `pytest -m installation`."""

import shutil
import subprocess
from pathlib import Path

import pytest

from ..requirements import needs
from ..server import Server, finished_analysis
from ..studies import design

ROOT = Path(__file__).parents[2]


@pytest.mark.installation
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_does_the_main_job(tmp_path, source):
    needs(shutil.which("uv"), "needs uv")
    requirement = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run(["uv", "build", "--quiet", "--out-dir", tmp_path, ROOT], check=True)
        requirement = next(tmp_path.glob("*.whl"))
    subprocess.run(["uv", "venv", "--quiet", tmp_path / "env"], check=True)
    subprocess.run(["uv", "pip", "install", "--quiet", "--python", tmp_path / "env", requirement], check=True)
    with Server(tmp_path, [tmp_path / "env/bin/minijudge"]) as server:
        study = server.start("demo").survey(design(sets=8, participants=8))
        assert "I agree" in server.visitor.get(study.link).text
        assert server.visitor.get("/static/js/survey.js").status_code == 200
        assert "ten minutes" in server.visitor.get("/manual/tutorial.md").text
        study.take(people=8)
        assert finished_analysis(study)["contrasts"][0]["effects"][0]["p"] < 0.01
        assert len(study.rows()) == 128
