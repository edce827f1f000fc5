"""The Python SDK: a typed client that reconnects and resumes by itself. See docs/sdk.md."""

from pegboard.client.bots import answer_prompts, run_bot
from pegboard.client.client import Client
from pegboard.client.errors import ClientError, NoServer, ServerError, UntrustedCertificate
from pegboard.client.private_server import private_server
from pegboard.client.session import Session
from pegboard.client.update import MatchUpdate

__all__ = [
    "Client",
    "ClientError",
    "MatchUpdate",
    "NoServer",
    "ServerError",
    "Session",
    "UntrustedCertificate",
    "answer_prompts",
    "private_server",
    "run_bot",
]
