"""The HTTP door: the same services by Connect and gRPC-Web, for curl and for browsers."""
