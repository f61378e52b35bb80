"""Python loads this into the server and its jobs. In a job, it puts the tape in place."""

import os
import sys
from pathlib import Path

if "paredown.jobs" in sys.orig_argv:
    del os.environ["PYTHONPATH"]  # the project's own processes must not see it
    sys.path.append(str(Path(__file__).parents[3]))
    from tests.corpus.tape import install

    install(Path(os.environ.pop("PAREDOWN_TAPE")))
