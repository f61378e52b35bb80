"""The stages that every kind of reduction shares."""
