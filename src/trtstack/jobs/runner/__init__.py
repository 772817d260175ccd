"""What runs inside the stack, or on a GPU machine that has nothing else.

These modules are copied into every job. They use only each other, the standard library of
Python 3.8, TensorRT and the CUDA driver. They measure and never judge.
"""
