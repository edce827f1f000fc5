"""The gRPC and HTTP ports. Both serve the same RPCs, with the same checks and errors."""
