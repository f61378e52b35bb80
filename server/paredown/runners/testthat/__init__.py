"""testthat, for R."""
