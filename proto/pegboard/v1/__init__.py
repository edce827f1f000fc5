"""The `pegboard.v1` protocol: its .proto files and the code generated from them."""
