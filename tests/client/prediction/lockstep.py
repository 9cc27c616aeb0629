"""Plays a client against a real host over a slow link, with both on fake clocks that move in step."""

import json
import subprocess
from contextlib import contextmanager

from castline.sim.state.shown import actor_state
from tests.support.games import ROOT
from tests.support.hosting import FakeServer

ONE_WAY = 100  # The link's delay in milliseconds. It must be no less than a tick.
PLAYER = ["node", "--no-warnings", "test/play-in-step.ts"]  # The client's side, which a test may replace.


class Lockstep:
    """One player in a room. Times are in milliseconds from the first tick after the client's clock has settled."""

    def __init__(self, game, process):
        self.frames, self.heard = [], []  # What the client showed on each `look`, and the events that it gave.
        self.states, self.events = {}, []  # The player's actor on each tick as the server had it, and its events.
        self.extra_delay = 0  # This is added to the messages that the client sends.
        self._server = FakeServer(game, observer=lambda hosted, events: self.events.extend(events))
        self._client = self._server.connect()
        self._process = process
        self._period = 1000 / game.tick_rate
        self._ticks, self._start = 0, 0
        self._up, self._down, self._calls = [], [], []
        self.actor = "guest-1"
        self.run(1500)
        self._start, self.heard[:], self.events[:] = self._now(), [], []

    @property
    def room(self):
        return self._server.host.rooms.get("arena").room

    def call(self, at, method, *arguments):
        """Have the client call a method of its room at a time. `look` records a frame."""
        self._calls.append([self._start + round(at), method, *arguments])

    def tap(self, at, key):
        self.call(at, "input", key, 1)
        self.call(at + 80, "input", key, 0)

    def watch(self, until):
        """Run until a time, and record a frame every 16 ms."""
        for at in range(self._now() - self._start + 1, until, 16):
            self.call(at, "look")
        self.run(until)

    def order(self, command):
        """Give an admin's command for the player's actor, which runs on the next tick."""
        self._server.host.rooms.get("arena").inbox.order({"actor": self.actor} | command)

    def hears(self, *names):
        return [event for event in self.heard if event["event"] in names]

    def run(self, until):
        while self._now() < self._start + until:
            self.tick()

    def tick(self):
        self._ticks += 1
        now = self._now()
        self._run_client(now)
        while self._up and self._up[0][0] <= now:
            arrives, message = self._up.pop(0)
            self._client.send(**message)
            self._send_down(arrives)
        self._server.tick()
        self._send_down(now)
        if (hosted := self._server.host.rooms.get("arena")) and self.actor in hosted.room.actors:
            self.states[hosted.room.tick] = actor_state(hosted.room.actors[self.actor])

    def _now(self):
        return round(self._ticks * self._period)

    def _send_down(self, at):
        self._down += [[at + ONE_WAY, message] for message in self._client.take()]

    def _run_client(self, until):
        arrivals, self._down = [[each for each in self._down if (each[0] <= until) == is_due] for is_due in (1, 0)]
        calls, self._calls = [[each for each in self._calls if (each[0] <= until) == is_due] for is_due in (1, 0)]
        self._process.stdin.write(json.dumps({"until": until, "arrivals": arrivals, "calls": calls}) + "\n")
        self._process.stdin.flush()
        output = json.loads(self._process.stdout.readline())
        self._up += [(at + ONE_WAY + self.extra_delay, message) for at, message in output["sent"]]
        self.heard += [event | {"at": event["at"] - self._start} for event in output["heard"]]
        self.frames += [frame | {"at": frame["at"] - self._start} for frame in output["frames"]]


@contextmanager
def lockstep(game, **options):
    command = [*PLAYER, json.dumps({"encoding": "json", **options})]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, cwd=ROOT / "clients" / "typescript", **pipes) as process:
        try:
            yield Lockstep(game, process)
        finally:
            process.kill()
