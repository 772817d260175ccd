"""Which TensorRT a stack has, who provides it, and where its files are."""
