"""Starts a job's process, with as little collecting of garbage as will do."""

import gc

if __name__ == "__main__":  # a local cluster's workers import this module
    gc.disable()  # imports leave none
    from paredown.jobs.process import main

    gc.freeze()  # syntax trees make many objects, and each collection would visit every module
    gc.set_threshold(20_000)
    gc.enable()
    main()
