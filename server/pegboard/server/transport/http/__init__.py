"""The HTTP port: the page, and the same services by Connect and gRPC-Web."""
