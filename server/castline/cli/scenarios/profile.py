"""`castline profile`: a sampling profiler that reports in a game's own terms.

The main thread plays a scenario repeatedly. About a thousand times a second, another thread reads the main thread's
stack and works out which skill, hook, script or part of the engine is running.
"""

import sys
import threading
import time
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path
from types import FrameType
from typing import Final

from rich.console import Console
from rich.table import Table
from rich.text import Text

from castline.cli.scenarios.scenario import Scenario, load_scenario
from castline.game.code.callbacks import Callback
from castline.game.problems import FileError
from castline.game.specs.game import SkillSpec, StateSpec
from castline.sim.combat.effect_context import Origin
from castline.sim.room import Room
from castline.sim.skills.skill import Run, Skill

_SAMPLE_SECONDS: Final = 0.001
# The report names these parts of the engine. Each is listed with the file names of its modules in `castline.sim`.
_ENGINE_PARTS: Final = {
    "animation": ("controllers", "layer"),
    "bots": ("bot", "targeting"),
    "inputs": ("actions", "activators"),
    "movement": ("body", "space"),
    "projectiles and areas": ("objects", "projectiles", "pickups"),
    "sight": ("sight",),
    "spawning": ("lifecycle",),
    "commands": ("actor_commands", "room_commands"),
    "timers and statuses": ("timers", "statuses"),
    "simultaneous blows": ("rehearsal", "merging", "ordering"),
    "reporting changes": ("changes",),
    "calling hooks and scripts": ("hooks", "scripts"),
}
_PART_OF_MODULE: Final = {module: part for part, modules in _ENGINE_PARTS.items() for module in modules}

# A sample is charged to a category and a name, such as ("skill", "fireball") or ("engine", "movement").
Activity = tuple[str, str]
_OUTSIDE_A_TICK: Final = ("", "")


def run(path: Path, seconds: float) -> int:
    try:
        with redirect_stdout(sys.stderr):
            scenario = load_scenario(path)
            samples, runs, elapsed = _sample(scenario, seconds)
    except FileError as error:
        print(error, file=sys.stderr)
        return 2
    all_samples, ticks = samples.total(), runs * scenario.model.ticks
    del samples[_OUTSIDE_A_TICK]
    table = Table("share", "µs a tick", "what", "name", box=None)
    for (what, name), count in samples.most_common():
        table.add_row(
            f"{count / samples.total():6.1%}", f"{count / all_samples * elapsed / ticks * 1e6:9.1f}", what, Text(name)
        )
    Console().print(table)
    print(f"{samples.total():,} samples over {ticks:,} ticks, of the uncompiled source.")
    return 0


def _sample(scenario: Scenario, seconds: float) -> tuple[Counter[Activity], int, float]:
    """Play the scenario repeatedly, and return the samples, the number of runs and the seconds that they took."""
    samples, main_thread, done = Counter[Activity](), threading.get_ident(), threading.Event()

    def take_samples() -> None:
        while not done.wait(_SAMPLE_SECONDS / 2):
            samples[_activity_of(sys._current_frames()[main_thread])] += 1

    # The sampler sleeps for half of each period, and spends the other half waiting for the interpreter lock.
    sys.setswitchinterval(_SAMPLE_SECONDS / 2)
    sampler, began, runs = threading.Thread(target=take_samples), time.monotonic(), 0
    sampler.start()
    try:
        while not runs or time.monotonic() - began < seconds:
            for _ in scenario.run():
                pass
            runs += 1
    finally:
        done.set()
        sampler.join()
    return samples, runs, time.monotonic() - began


def _activity_of(frame: FrameType | None) -> Activity:
    """Decide what a sampled stack was working on.

    The sample is charged to the innermost hook or script on the stack. Without one, it is charged to the skill that a
    function on the stack has as an argument. Without either, it is charged to the innermost part of the engine.
    """
    skill = part = None
    while frame is not None and frame.f_code is not Room.step.__code__:
        code, module = frame.f_code, frame.f_globals.get("__name__", "")
        if code is Callback.__call__.__code__:
            name = frame.f_locals["self"].name
            return "script" if "." in name else "hook", name
        if module.startswith("castline.sim."):
            part = part or _PART_OF_MODULE.get(module.rpartition(".")[2])
            arguments = (frame.f_locals.get(name) for name in code.co_varnames[: code.co_argcount])
            skill = skill or next(filter(None, map(_skill_of, arguments)), None)
        frame = frame.f_back
    if frame is None:
        return _OUTSIDE_A_TICK
    return ("skill", skill) if skill else ("engine", part or "the tick itself")


def _skill_of(argument: object) -> str | None:
    match argument:
        case Skill(spec=SkillSpec(id=name)) | SkillSpec(id=name) | Run(state=StateSpec(skill=name)):
            return name
        case StateSpec() | Origin():
            # The attribute is missing if the sample was taken in the middle of the object's __init__.
            return getattr(argument, "skill", None)
    return None
