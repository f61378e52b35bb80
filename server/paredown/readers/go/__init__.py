"""Reads the output of `go test`."""
