"""One module for each language. No other part of the analysis names one."""
