"""Bazel's test targets."""
