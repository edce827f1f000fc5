"""The Python SDK: a typed client that reconnects and resumes by itself. See docs/sdk.md."""

from pegboard.client.accounts import Account, Operator
from pegboard.client.bots import answer_prompts, run_bot
from pegboard.client.client import Client
from pegboard.client.clubs import Clubs
from pegboard.client.coach import Coach
from pegboard.client.errors import ClientError, NoServer, ServerError, UntrustedCertificate
from pegboard.client.fairness import Pledges
from pegboard.client.ladders import Ladders
from pegboard.client.private_server import private_server
from pegboard.client.ratings import Ratings
from pegboard.client.session import Session
from pegboard.client.social import Social
from pegboard.client.terms import Terms
from pegboard.client.tournaments import Tournaments
from pegboard.client.update import MatchUpdate

__all__ = [
    "Account",
    "Client",
    "ClientError",
    "Clubs",
    "Coach",
    "Ladders",
    "MatchUpdate",
    "NoServer",
    "Operator",
    "Pledges",
    "Ratings",
    "ServerError",
    "Session",
    "Social",
    "Terms",
    "Tournaments",
    "UntrustedCertificate",
    "answer_prompts",
    "private_server",
    "run_bot",
]
