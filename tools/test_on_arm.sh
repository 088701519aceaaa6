#!/usr/bin/env bash
# Run the solvers' tests on an emulated 64-bit Arm processor. Arguments go to pytest, in place of those tests.
# It needs Debian's qemu-user and libc6-arm64-cross, pip and micromamba. Delete build/arm to start afresh.
set -euo pipefail

cd "$(dirname "$0")/.."
home=$PWD/build/arm version=3.13
packages=$home/python/lib/python$version/site-packages
export SLIDEPUZZLE_CACHE_DIR=$home/cache SECONDS_FOR_A_PROCESS=3000

if [[ ! -f $packages/checkout.pth ]]; then
    CONDA_OVERRIDE_GLIBC=2.28 micromamba create -q -y -p "$home/python" --platform linux-aarch64 \
        -c conda-forge python=$version libstdcxx
    python3 -m pip install -q --no-warn-conflicts --no-compile --target "$packages" --only-binary :all: \
        --python-version $version --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 ".[dev]"
    rm -r "$packages"/slidepuzzle
    echo "$PWD/src" >"$packages/checkout.pth"
fi

# This becomes sys.executable, so the worker and the tests' processes are emulated too.
python=$home/python/bin/python-emulated
cat >"$python" <<END
#!/bin/sh
exec qemu-aarch64 -cpu neoverse-n1 -L /usr/aarch64-linux-gnu -0 "\$0" "$home/python/bin/python$version" "\$@"
END
chmod +x "$python"

[[ $# -gt 0 ]] || set -- tests/engines tests/search tests/tables tests/heuristics tests/runtime
"$python" -m pytest -n 2 "$@"
