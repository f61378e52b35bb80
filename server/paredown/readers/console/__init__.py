"""Which tests failed and which passed, from what runners print for people.

`lines` makes lines of a terminal's output, and `session` gives each to a listener for every
runner. Few runners name a file in full, so a listener gives `Whereabouts`, which are asked later
whether they hold a file. Few name what passed, so it also gives a `Sweep` for what ran whole.
"""
