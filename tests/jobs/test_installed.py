import sys

from paredown.jobs.installed import Installed
from paredown.jobs.project import Project
from paredown.jobs.requests import ExportProject
from paredown.manifests.ecosystems import PYTHON

REQUIRES = {
    "app": ["pydantic-extra-types>=2", "old; python_version < '3'", "docs; extra == 'docs'"],
    "pydantic-extra-types": [],
    "old": [],
    "docs": [],
}


def test_a_package_brings_all_that_it_requires_but_its_extras(project):
    for name, lines in REQUIRES.items():
        module = name.replace("-", "_")
        metadata = "".join([f"Name: {name}\n", *(f"Requires-Dist: {line}\n" for line in lines)])
        info = f"../site/{module}-1.dist-info"
        project.write({f"{info}/METADATA": metadata, f"{info}/top_level.txt": module})
    options = {"env": [f"PYTHONPATH={project.home / 'site'}"]}
    real = Project.of(ExportProject(directory=str(project.root), options=options))
    package = Installed(real, ["calc.py"], [sys.executable]).package(PYTHON, "", "app")
    assert package.brings == {"app", "pydantic_extra_types", "old"}
