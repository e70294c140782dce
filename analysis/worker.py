"""What a Celery worker does. Only workers import this."""

import sys
import threading
from typing import Any

import numpy as np
import pandas as pd
from celery.signals import worker_ready

from experiments.base.chores import keep_doing

from .jobs.broker import app
from .jobs.requesting import RUN_TASK
from .jobs.running import cancel_jobs_of_deleted_experiments, resend_lapsed_jobs, run_job
from .stats.mixed import fit_mixed


@app.task(name=RUN_TASK)
def run(pk: int) -> None:
    run_job(pk)


def _compile_engine() -> None:
    rows = np.arange(12)
    table = pd.DataFrame({"y": rows % 2, "g": rows % 3})
    fit = fit_mixed("y ~ 1 + (1|g)", table, "binomial")
    fit.coefficients  # noqa: B018 (standard errors have compiled code of their own)


@worker_ready.connect
def _start_chores(**_: Any) -> None:
    # Jobs are threads. By default a long one in Python would keep a short one waiting 5 ms after each query or fit.
    sys.setswitchinterval(0.0002)
    keep_doing(resend_lapsed_jobs, seconds=2)
    keep_doing(cancel_jobs_of_deleted_experiments, seconds=2)
    # Compiling takes up to a minute, once after installing. In a thread, it holds up only jobs that need a model.
    threading.Thread(target=_compile_engine, daemon=True).start()
