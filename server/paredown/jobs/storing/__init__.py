"""The result folder of a job, and what it takes to resume it."""
