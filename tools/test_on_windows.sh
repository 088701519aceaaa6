#!/usr/bin/env bash
# Run the tests under Windows' Python, on x86-64 Linux. Arguments go to pytest.
# It needs Debian's wine and wine64, and micromamba. Delete build/windows to start afresh.
set -euo pipefail

cd "$(dirname "$0")/.."
home=$PWD/build/windows
# Wine 8 has no complex numbers in its C library, so NumPy needs the one that comes with Python.
export WINEPREFIX=$home/wine WINEDLLOVERRIDES=ucrtbase=n,b WINEDEBUG=-all
export SLIDEPUZZLE_CACHE_DIR=Z:$home/cache

# Under Wine, Python starts only if its three streams are pipes.
python() { : | wine "$home/python/python.exe" "$@" 2>&1 | cat; }

if [[ ! -d $home/python ]]; then
    # Later Pythons copy files with CopyFile2, which Wine 8 lacks.
    MAMBA_ADD_PIP_AS_PYTHON_DEPENDENCY=false micromamba create -q -y -p "$home/python" --platform win-64 \
        -c conda-forge python=3.11
    python -m ensurepip
fi
# Process pools hang on Wine's empty messages, and Dask on a clock that is finer than Windows' own.
cat >"$home/python/Lib/site-packages/sitecustomize.py" <<END
import time
from multiprocessing.connection import PipeConnection

send, now = PipeConnection.send_bytes, time.time
PipeConnection.send_bytes = lambda pipe, data, *rest: send(pipe, data or b"-", *rest)
time.time = lambda: now() * 64 // 1 / 64
END
python -m pip install -q --no-warn-script-location -e ".[dev]"
python -m pytest -n 2 "$@"
