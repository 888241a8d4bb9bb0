"""OpenCL devices, and the kernels that every system shares."""
