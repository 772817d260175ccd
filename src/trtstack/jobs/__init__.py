"""Jobs for a stack's TensorRT: writes them, runs them, and reads their results."""
