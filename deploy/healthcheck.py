"""Exits with 0 if the server in this container is ready. The image has no curl."""

import os
import ssl
import sys
from http.client import HTTPConnection, HTTPException, HTTPSConnection

port = int(os.environ.get("PEGBOARD_HTTP_PORT") or int(os.environ.get("PEGBOARD_PORT", 50051)) + 1)
connection = HTTPConnection("127.0.0.1", port, timeout=20)
if os.environ.get("PEGBOARD_TLS_CERT"):
    # The certificate is not checked, because it is for the public name and no secret is sent.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    connection = HTTPSConnection("127.0.0.1", port, timeout=20, context=context)
try:
    connection.request("GET", "/readyz")
    response = connection.getresponse()
except (OSError, HTTPException) as error:
    sys.exit(f"Port {port} does not answer: {error}")
sys.exit(0 if response.status == 200 else response.read().decode().strip())
