"""`--workers N`: a supervisor that holds the ports, and N whole servers that listen on them."""
