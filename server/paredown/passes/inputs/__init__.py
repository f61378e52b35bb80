"""Reduction of inputs: files of any kind, about which only a run can tell what matters."""

from paredown.passes.inputs.rules import InputRules, input_rules, input_size

__all__ = ["InputRules", "input_rules", "input_size"]
