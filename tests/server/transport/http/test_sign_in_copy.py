from http.cookies import SimpleCookie

from tests.server.transport.http.kit import fetch, opened

PATH = "/sign-in/copy"


async def put(server, text):
    async with opened(server, PATH, headers={"sign-in": text}, method="PUT") as reply:
        return reply


async def test_the_copy_comes_back_only_to_the_page_of_the_same_port(server):
    (cookie,) = SimpleCookie((await put(server, "O'Neil%20")).headers["set-cookie"]).values()
    assert (cookie["httponly"], cookie["secure"], cookie["samesite"]) == (True, True, "strict")

    sent = {"cookie": f"{cookie.key}={cookie.coded_value}", "origin": "https://club.example"}
    reply = await fetch(server, PATH, headers=sent, method="GET")
    assert reply.body == b"O'Neil%20"
    assert "access-control-allow-credentials" not in reply.headers
    assert not (await fetch(server, PATH, headers=sent | {"host": "club:81"}, method="GET")).body


async def test_other_text_is_refused(server):
    for text in ("a; Domain=example", "<b>", "x" * 3001):
        reply = await put(server, text)
        assert (reply.status, reply.headers.get("set-cookie")) == (400, None)
