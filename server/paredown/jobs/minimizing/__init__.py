"""The job that minimizes a failing test."""
