"""The driver that this machine needs. Unlike its neighbours, this does not load OpenCL."""

import sys

_DRIVERS = {
    "linux": "your graphics card's OpenCL driver (NVIDIA's driver, AMD's ROCm, intel-opencl-icd or mesa-opencl-icd), "
    "or pocl-opencl-icd to run on the CPU",
    "win32": "the current graphics driver from NVIDIA, AMD or Intel, or Intel's CPU Runtime for OpenCL Applications",
    "darwin": "the current macOS update, which holds Apple's OpenCL driver",
}
DRIVER = _DRIVERS.get(sys.platform, _DRIVERS["linux"])
