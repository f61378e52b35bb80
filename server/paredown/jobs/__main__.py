"""Starts a job's process, set up for speed."""

import gc
import sys

if __name__ == "__main__":  # a local cluster's workers import this module
    gc.disable()  # imports make no garbage
    from paredown.jobs.process import main

    gc.freeze()  # syntax trees make many objects, and each collection would visit every module
    gc.set_threshold(20_000)
    gc.enable()
    sys.setswitchinterval(0.0002)  # a run waits for the monitor's thread, and that for any other
    main()
