"""The RPCs of player_service.proto."""

from dataclasses import asdict
from importlib.metadata import version

from pegboard.server.common.addresses import PageUrls
from pegboard.server.common.policy import Policy
from pegboard.server.common.rpc import anyone, costs, spectator, token_missing
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.credentials import Credentials
from pegboard.server.players.log_pb2 import Grant
from pegboard.server.players.player import HOUSE, Player
from pegboard.server.store import Store
from pegboard.server.store.server_id import server_id
from pegboard.v1 import player_service_pb2 as pb

_VERSION = version("pegboard")


class PlayerService:
    descriptor = pb.DESCRIPTOR.services_by_name["PlayerService"]

    def __init__(
        self,
        store: Store,
        accounts: Accounts,
        credentials: Credentials,
        urls: PageUrls,
        policy: Policy,
    ) -> None:
        self._store = store
        self._policy = policy
        self._urls = urls
        self._accounts = accounts
        self._credentials = credentials

    @anyone
    @costs("address_sign_ups_an_hour")
    async def sign_up(self, _: Player | None, request: pb.SignUpRequest) -> pb.SignUpResponse:
        player = await self._accounts.sign_up(
            request.name,
            is_bot=request.is_bot,
            request_id=request.request_id,
            code=request.sign_up_code,
        )
        token = await self._credentials.issue_token(Grant(player_id=player.id))
        return pb.SignUpResponse(player=player.message(), token=token)

    @anyone
    @costs("address_joins_an_hour")
    async def sign_in(self, _: Player | None, request: pb.SignInRequest) -> pb.SignInResponse:
        player, token = await self._credentials.sign_in(request.code, request.request_id)
        return pb.SignInResponse(
            player=player.message(), token=token, only_tournament_id=player.only_in
        )

    @spectator
    async def get_player(
        self, caller: Player | None, request: pb.GetPlayerRequest
    ) -> pb.GetPlayerResponse:
        if request.HasField("id"):
            player = await self._accounts.by_id(request.id)
        elif request.HasField("name"):
            player = await self._accounts.by_name(request.name)
        elif caller:
            return pb.GetPlayerResponse(player=caller.message(), is_operator=caller.is_operator)
        else:
            raise token_missing()
        return pb.GetPlayerResponse(player=player.message())

    @anyone
    async def list_house_bots(
        self, _: Player | None, request: pb.ListHouseBotsRequest
    ) -> pb.ListHouseBotsResponse:
        return pb.ListHouseBotsResponse(players=[player.message() for player in HOUSE.values()])

    @anyone
    async def get_server(
        self, _: Player | None, request: pb.GetServerRequest
    ) -> pb.GetServerResponse:
        return pb.GetServerResponse(
            version=_VERSION,
            server_id=await server_id(self._store),
            public_url=self._urls.public,
            local_url=self._urls.local,
            sign_up=pb.SignUpMode.Value(f"SIGN_UP_MODE_{self._policy.sign_up.name}"),
            is_private=self._policy.is_private,
            limits={
                name.replace("_", "-"): most for name, most in asdict(self._policy.limits).items()
            },
            abandon_after_days=self._policy.abandon_after_days,
        )
