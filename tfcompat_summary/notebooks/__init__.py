"""Jupyter notebooks and kernels under the patch, through Jupyter's own libraries.

kernel       a kernel that starts through `run`, and registering it with Jupyter
document     reads a notebook, and saves its copy
execution    runs the cells in such a kernel
pip_lines    keeps a notebook's `!pip` lines from changing what is installed
colab        runs inside the kernel, and gives it Colab's `%tensorflow_version`
"""
