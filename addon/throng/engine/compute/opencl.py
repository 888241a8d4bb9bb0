"""The one place that imports pyopencl, because pyopencl and the drivers read their settings as they load."""

import os
import warnings

# pyopencl's program cache takes a lock file that outlives a killed process, and its cache of launch code is a database
# that fails every launch once it is damaged. program_cache.py replaces the first, and the second saves next to nothing.
os.environ["PYOPENCL_NO_CACHE"] = "1"
# Launch code is now made afresh for each kernel, and some releases of pytools warn when two kernels share a name.
warnings.filterwarnings("ignore", "Overwriting existing generated code")

# Mesa's Rusticl lists no device unless that device's driver is named here. llvmpipe runs on the CPU.
os.environ.setdefault("RUSTICL_ENABLE", "asahi,freedreno,iris,llvmpipe,nouveau,panfrost,radeonsi,v3d")

import pyopencl as cl  # noqa: E402, TID251

__all__ = ["cl"]
