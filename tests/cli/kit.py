"""The real `pegboard` program, run to its end or talked to through a pipe or a terminal."""

import json
import os
import re
import select
import signal
import subprocess
import time

from tests.processes import clean_environment, program

PATIENCE = 120
FIRST_CARDS = "1 2\n1\n" * 400
"""Enough for any match: each prompt refuses one of these lines and takes the other."""

_ESCAPE_CODES = re.compile(r"\x1b(\[[0-9;?]*[A-Za-z]|[78])")


class User:
    """Somebody with a data folder of their own."""

    def __init__(self, home, server=None, name=None):
        self.home = home
        self.settings = {"PEGBOARD_HOME": str(home), "LOGNAME": "newcomer", "COLUMNS": "80"}
        self.settings |= {"LC_ALL": "C.UTF-8", "LANGUAGE": "", "TERM": "xterm", "NO_COLOR": ""}
        self.settings |= {"PEGBOARD_SERVER": server or "", "PEGBOARD_NAME": name or ""}
        self.started = []

    def environment(self, **settings):
        everything = clean_environment(**self.settings | settings)
        return {name: value for name, value in everything.items() if value}

    def run(self, *words, typing="", status=0, **settings):
        done = subprocess.run(
            [program("pegboard"), *words],
            input=typing,
            capture_output=True,
            encoding="utf-8",
            env=self.environment(**settings),
            timeout=PATIENCE,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    def json(self, *words, **settings):
        return json.loads(self.run(*words, "--json", **settings).stdout)

    def refused(self, *words, **settings):
        """The sentence, which must have gone to standard error alone."""
        done = self.run(*words, status=1, **settings)
        assert done.stdout == ""
        return done.stderr.strip()

    def start(self, *words, terminal=False, **settings):
        self.started.append(Running(words, self.environment(**settings), terminal))
        return self.started[-1]


class Running:
    def __init__(self, words, environment, terminal):
        if terminal:
            self.output, theirs = os.openpty()
            self.input, their_input, their_output = os.dup(self.output), theirs, os.dup(theirs)
        else:
            (their_input, self.input), (self.output, their_output) = os.pipe(), os.pipe()
        # Tests that were started in the background ignore Ctrl-C, and would pass that on. A handler
        # is not passed on, and unlike preexec_fn it needs no fork, which gRPC's threads can wreck.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        self.process = subprocess.Popen(
            [program("pegboard"), *words],
            stdin=their_input,
            stdout=their_output,
            stderr=their_output,
            env=environment,
        )
        os.close(their_input)
        os.close(their_output)
        self.raw, self.read_to = b"", 0

    @property
    def text(self):
        return _ESCAPE_CODES.sub("", self.raw.decode(errors="replace")).replace("\r", "")

    def expect(self, pattern):
        """Wait for it to be printed, after whatever was last expected."""
        give_up_at = time.monotonic() + PATIENCE
        while not (found := re.compile(pattern).search(self.text, self.read_to)):
            assert self._read(give_up_at), f"{pattern!r} never came:\n{self.text[-3000:]}"
        self.read_to = found.end()
        return found

    def glance(self):
        """Take in whatever has been printed."""
        self._read(time.monotonic() + 0.01)

    def type(self, text):
        os.write(self.input, f"{text}\n".encode())

    def answer(self, question, text):
        self.expect(f"(?s){question}.*?> ")
        self.type(text)

    def stop(self, how=signal.SIGINT):
        self.process.send_signal(how)
        return self.finish()

    def finish(self):
        give_up_at = time.monotonic() + PATIENCE
        while self._read(give_up_at):
            pass
        assert "Traceback" not in self.text, self.text
        return self.process.wait(PATIENCE)

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.input)
        os.close(self.output)

    def _read(self, give_up_at):
        if not select.select([self.output], [], [], max(give_up_at - time.monotonic(), 0))[0]:
            return False
        try:
            chunk = os.read(self.output, 65536)
        except OSError:  # how a terminal says that its other end has closed
            return False
        self.raw += chunk
        return bool(chunk)
