"""Run Python code in a fresh process."""

import os
import subprocess
import sys
import textwrap

TIMEOUT = float(os.environ.get("SECONDS_FOR_A_PROCESS", 300))


def start(code, **environment):
    return subprocess.Popen(
        [sys.executable, "-c", textwrap.dedent(code)],
        env={**os.environ, **{name: str(value) for name, value in environment.items()}},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def finish(process):
    """The process's output; it must succeed."""
    try:
        output, errors = process.communicate(timeout=TIMEOUT)
    finally:
        process.kill()
    assert process.returncode == 0, errors
    return output.strip()


def run(code, **environment):
    return finish(start(code, **environment))
