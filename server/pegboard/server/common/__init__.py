"""What every other folder may use: errors, ids, metrics and the declaration of an RPC."""
