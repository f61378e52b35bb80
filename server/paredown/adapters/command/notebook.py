"""Runs a notebook for which the user gave no command."""

import os
from dataclasses import replace

from paredown.adapters.command.adapter import CommandAdapter
from paredown.adapters.command.words import with_input
from paredown.adapters.launch import Launch
from paredown.adapters.python.interpreter import interpreter_for
from paredown.core.outcome import Side
from paredown.core.overlay import Overlay
from paredown.core.plan import RunPlan
from paredown.sandbox.slot import RunSlot
from paredown.sandbox.snapshot import Snapshot

AS_OTHERS_RUN_IT = ("jupyter", "execute", "{}")


class NotebookAdapter(CommandAdapter):
    """A probe stands in for Jupyter, which takes seconds to start and is often not installed."""

    name = "notebook"

    def __init__(self, launch: Launch, snapshot: Snapshot, unsaved: Overlay) -> None:
        python = str(interpreter_for(replace(launch, file=launch.inputs[0])))
        command = ["python", "-m", "paredown_notebook", "{}"]
        super().__init__(replace(launch, python=python, command=command), snapshot, unsaved)

    def command(self, plan: RunPlan) -> list[str]:
        launch = self.launch
        if plan.side is Side.BASELINE and launch.baseline_command:
            return super().command(plan)
        return with_input(AS_OTHERS_RUN_IT, os.path.relpath(launch.inputs[0], launch.directory))

    def _environment(self, slot: RunSlot, plan: RunPlan) -> dict[str, str]:
        return super()._environment(slot, plan) | {"IPYTHONDIR": str(slot.workspace.temp)}
