"""The job that groups the failures of a suite by cause, and reduces one test of each."""
