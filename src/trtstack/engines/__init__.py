"""Builds engines from ONNX models as a BuildSpec says, measures them, and records them."""
