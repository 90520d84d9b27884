# What happens as a run starts and ends.

import time

from phistar.errors import REQUESTED_FIT_FAILED
from phistar.report.failures import failures_since
from phistar.report.notices import print_failures, print_notices, print_results
from phistar.workflow.launch import is_own_command
from phistar.workflow.locks import claim
from phistar.workflow.outdated import rewrite_overview, set_aside
from phistar.workflow.reruns import RESULTS
from phistar.workflow.progress import end_progress
from phistar.workflow.steps import STEPS
from phistar.workflow.stopping import stop_on_request

STARTED = time.time()


def start_run():
    """Keep other runs off these surveys, and take down what this one is about to outdate."""
    stop_on_request(SERVER, is_local=workflow.local_exec)
    if SERVER:
        SERVER.expect(SCRIPT_OF[name] for name in STEPS if name in PLANNED_RULES)
    try:
        for folder in sorted(RERUNS.folders - {RESULTS}):
            claim(folder)
    except PhistarError as error:
        end_progress(is_explained=True)
        refuse(error)
    set_aside(RERUNS.folders, RERUNS.outdated(), PAPERS)


def finish_run():
    """End with what was left out, a lone survey's results, any notices, and failed fits."""
    end_progress()
    folders = [] if is_own_command() else sorted(RERUNS.folders - {RESULTS})
    for line in PLAN.left_out():
        print(line, file=sys.stderr)
    for folder in folders:
        if len(folders) == 1:
            print_results(folder)
        print_notices(folder)
    if any([print_failures(folder) for folder in folders]):
        sys.exit(REQUESTED_FIT_FAILED)


def report_failures():
    """End a failed run with its causes, and with a report on the surveys that did finish."""
    failures = failures_since(STARTED, {RESULTS / "logs", *RERUNS.folders} - {RESULTS})
    end_progress(is_explained=bool(failures))
    for failure in failures:
        print(FAULT_PREFIX + failure, file=sys.stderr)
    rewrite_overview(PAPERS, failures)
