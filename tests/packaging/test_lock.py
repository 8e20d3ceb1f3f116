import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]


def test_the_lock_pins_every_dependency_to_a_version_that_the_project_allows():
    lines = (ROOT / "requirements.lock").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    for wanted in (Requirement(line) for group in groups for line in group if not line.startswith("heedful")):
        versions = [str(pin.specifier)[2:] for pin in pins if pin.name == canonicalize_name(wanted.name)]
        assert versions, f"{wanted} is not locked; run scripts/lock"
        assert all(version in wanted.specifier for version in versions), f"{wanted}: run scripts/lock"
