"""Ends one phase of a match and starts the next, at the end of a tick.

Several phases may pass in one tick, so that a phase with `for: 0` can serve as a branch. A phase that starts for the
second time in a tick cannot end until the next tick, which keeps a circle of phases from hanging the room.
"""

from collections.abc import Callable

from castline.game.specs.effects import Effects
from castline.game.specs.game import PhaseSpec
from castline.protocol import limits
from castline.protocol.clock import NEVER, ticks
from castline.sim.bounds import clamp
from castline.sim.combat.effects import land
from castline.sim.flow.joining import fill_seats
from castline.sim.flow.spawning import run_spawners
from castline.sim.room_base import RoomBase
from castline.sim.seats import set_ready

Settle = Callable[[], None]


def advance(room: RoomBase, settle: Settle) -> None:
    """Move on from each phase that is over, unless the match has ended. A match's endings come before its phases."""
    match, phase = room.match, room.match.phase
    fill_seats(room)
    settle()
    started: list[PhaseSpec] = []
    while (ending := phase.spec) is not None and not match.must_close() and _is_over(room, ending):
        if ending in started[:-1]:
            circle = " -> ".join(spec.name for spec in started[started.index(ending) :])
            room.emit("warning", None, {"message": f"no time passes in the phases {circle}, so they wait for a tick"})
            break
        forced, phase.forced = phase.forced, None
        _end(room, ending, settle)
        if match.must_close():
            break
        following = forced or _following(room, ending)
        if following is None:
            match.end(ending.outcome or "ended", {})
            break
        started.append(following)
        start(room, following, settle)
    phase.forced = None


def start(room: RoomBase, spec: PhaseSpec, settle: Settle) -> None:
    match, phase = room.match, room.match.phase
    phase.spec, phase.started, phase.ends = spec, room.tick, NEVER
    # Clients hear of the phase before its effects, though its length is known only after them.
    event = room.emit("room_phase", None, phase.shown())
    for actor in room.actors.values():
        actor.wake_dirty()  # Any of its rules may read the phase.
        set_ready(actor, False)
        if (stat := match.spec.frozen_stat) is not None:
            actor.stats.set_built_in(stat, float(spec.is_frozen))
    fill_seats(room)
    settle()
    _apply(room, spec.on_start, settle)
    if spec.duration is not None:
        phase.ends = room.tick + ticks(clamp(match.evaluate(spec.duration), 0, limits.SECONDS), room.game.tick_rate)
    event.update(phase.shown())
    match.restart_spawners(spec.name)
    run_spawners(room)
    phase.scripts = [room.code.start_script_soon(None, call) for call in spec.scripts]
    room.code.call_hooks("room_phase", None, {"event": "room_phase", "room_phase": spec.name, "ends": event["ends"]})
    match.is_watchful = True
    settle()


def _is_over(room: RoomBase, spec: PhaseSpec) -> bool:
    phase = room.match.phase
    if phase.forced is not None or phase.ends <= room.tick:
        return True
    return spec.until is not None and room.match.evaluate(spec.until) != 0


def _end(room: RoomBase, spec: PhaseSpec, settle: Settle) -> None:
    for uid in room.match.phase.scripts:
        room.code.cancel_scripts(None, uid=uid)
    settle()
    _apply(room, spec.on_end, settle)


def _following(room: RoomBase, spec: PhaseSpec) -> PhaseSpec | None:
    for condition, name in spec.branches:
        if room.match.evaluate(condition):
            return room.match.spec.phases[name]
    return None


def _apply(room: RoomBase, effects: Effects, settle: Settle) -> None:
    """Land a phase's effects one by one, so that each sees all that the earlier ones caused."""
    for effect in effects:
        land(effect, {}, None, room.match.world)
        settle()
