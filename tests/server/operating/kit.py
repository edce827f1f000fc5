"""Looking at a running server from outside, as its operator would."""

import asyncio
import json
import re
import urllib.error
import urllib.request
from contextlib import aclosing

from prometheus_client.parser import text_string_to_metric_families

from pegboard.bots import Greedy
from pegboard.client import Client, run_bot

JSON_LOGS = ("--log-format", "json")


async def get(url, context=None):
    """The status and the body, or None if nothing listens."""

    def fetch():
        opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=context)
        )
        try:
            with opener.open(url, timeout=60) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as error:
            with error:
                return error.code, error.read().decode()
        except OSError:
            return None

    return await asyncio.to_thread(fetch)


def logged(server, event):
    lines = [json.loads(line) for line in server.log.read_text().splitlines()]
    return [line for line in lines if line["event"] == event]


def metrics_url(server):
    for line in server.process.stdout:
        if found := re.match(r"Metrics are at (\S+)", line.decode()):
            return found[1]
    raise AssertionError(server.log.read_text())


class Scrape:
    @classmethod
    async def of(cls, url):
        self = cls()
        _, self.text = await get(url)
        families = text_string_to_metric_families(self.text)
        self.samples = [sample for family in families for sample in family.samples]
        return self

    def total(self, name, **labels):
        return sum(
            sample.value
            for sample in self.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        )

    @property
    def workers(self):
        return {sample.labels["worker"] for sample in self.samples}


async def play_the_house(address, name="Ana", **how):
    """A whole game. Returns its last update."""
    async with Client(address, **how) as client:
        await client.sign_up(name, is_bot=True)
        async with client.play() as session, aclosing(run_bot(session, Greedy)) as endings:
            await client.challenge((await client.house_bots())[0].name)
            return await anext(endings)
