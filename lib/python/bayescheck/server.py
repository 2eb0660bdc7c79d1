"""Answers the program's requests inside this process."""

import json
import select
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, BinaryIO

import numpy as np

from .problem import Problem, Random, with_arrays

Answer = Callable[[Problem, Random], Any]

# The command that the program checks. It hands both its pipes over, and waits for either side to
# hang up. After a time-out a new one brings new pipes, so a late reply is never taken for the next.
RELAY = """import select, socket, sys
line = socket.socket(fileno=int(sys.argv[1]))
socket.send_fds(line, [b"."], [0, 1])
ends = select.poll()
ends.register(0, 0)
ends.register(line, 0)
ends.poll()"""


class Unsupported(Exception):
    """Raise it on a problem that your code is not meant for."""


class Server:
    def __init__(self, answer: Answer) -> None:
        self.answer = answer
        self.errors: dict[str, Exception] = {}  # by the label that the program's diagnosis quotes
        self.line, self.far_end = socket.socketpair()
        self.pipes: dict[BinaryIO, BinaryIO] = {}  # for the requests, and for their replies
        self.command = [sys.executable, "-I", "-S", "-c", RELAY, str(self.far_end.fileno())]

    def serve(self) -> None:
        """Until the program, which must hold the far end, and all its relays have ended."""
        __tracebackhide__ = True
        self.far_end.close()
        while True:
            ready = select.poll()
            ready.register(self.line, select.POLLIN)
            for requests in self.pipes:
                ready.register(requests, select.POLLIN)
            descriptors = dict(ready.poll())
            if self.line.fileno() in descriptors:
                ends = socket.recv_fds(self.line, 1, 2)[1]
                if not ends:
                    return
                self.pipes[open(ends[0], "rb")] = open(ends[1], "wb")
            for requests in [pipe for pipe in self.pipes if pipe.fileno() in descriptors]:
                self.serve_one(requests)

    def serve_one(self, requests: BinaryIO) -> None:
        request = requests.readline()
        if not request.endswith(b"\n"):
            return self.hang_up(requests)
        reply = self.reply(request)
        with suppress(BrokenPipeError):  # the program has stopped waiting for it
            self.pipes[requests].write(reply.encode() + b"\n")
            self.pipes[requests].flush()

    def reply(self, request: bytes) -> str:
        __tracebackhide__ = True
        problem = with_arrays(json.loads(request))
        try:
            answer = self.answer(problem, np.random.default_rng(problem.get("seed", 0)))
            return json.dumps(answer, default=lambda array: np.asarray(array, float).tolist())
        except Unsupported as why:
            return json.dumps({"unsupported": str(why) or "it is not meant for this problem"})
        except Exception as error:  # the program decides whether the problem excuses it
            label = f"exception {len(self.errors) + 1}, "
            self.errors[label] = error
            return json.dumps({"error": label + repr(error)})

    def hang_up(self, requests: BinaryIO) -> None:
        requests.close()
        with suppress(BrokenPipeError):
            self.pipes.pop(requests).close()

    def close(self) -> None:
        for requests in list(self.pipes):
            self.hang_up(requests)
        self.line.close()
        self.far_end.close()
