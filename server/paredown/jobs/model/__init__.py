"""Proposals from a language model, for when no deletion holds any more."""
