"""Tests `castline import` on Unity's Animator controllers."""

import random
import struct

import pytest

from tests.support.games import ROOT, Play, do
from tests.support.unity import NONE, Asset, anim, elsewhere, write_meta

pytestmark = pytest.mark.any_build

GUARD = ROOT / "examples" / "animator" / "unity" / "Guard.controller"


def transitions_of(layer):
    return [(transition["from"], transition["to"], transition.get("when")) for transition in layer["transitions"]]


def one_state(folder, motion, parameters=(), asset=None, **state):
    """Save a controller whose one state, "Only", plays `motion`, and return its path."""
    asset = asset or Asset()
    asset.controller(dict(parameters), asset.machine("Base", [asset.state("Only", motion, **state)]))
    return asset.save(folder / "It.controller")


def test_the_example_is_up_to_date(imported):
    ran = imported(GUARD, "-o", GUARD.parents[1] / "guard.yaml", "--check")
    assert (ran.exit_code, "warning" in ran.stderr) == (0, False)


def test_entry_and_exit_nodes_become_conditions_and_repeated_names_get_their_paths(imported, tmp_path):
    unity = Asset()
    idle, rest, sword, axe, inner_idle = map(unity.state, ("Idle", "Rest", "Sword", "Axe", "Idle"))
    deep = unity.machine("Deep", [inner_idle])
    fight = unity.machine("Fight", [sword, axe], [deep])
    root = unity.machine("Base", [idle, rest], [fight])
    unity[fight]["m_EntryTransitions"] += [unity.transition(axe, "Weapon == 1", kind="AnimatorTransition")]
    unity[root]["m_EntryTransitions"] += [unity.transition(rest, "Tired", kind="AnimatorTransition")]
    unity[root]["m_StateMachineTransitions"] += [
        {"first": fight, "second": [unity.transition(rest, "Weapon != 0", kind="AnimatorTransition")]}
    ]
    unity[fight]["m_StateMachineTransitions"] += [
        {"first": deep, "second": [unity.transition(None, kind="AnimatorTransition")]}
    ]
    unity.link(idle, fight, "Go")
    unity.link(inner_idle, None, "Go not")
    unity.state("Deleted")
    unity.controller({"Go": None, "Weapon": 0, "Tired": True}, root)
    layer = imported(unity.save(tmp_path / "It.controller")).layer
    assert (layer["entry"], list(layer["clips"])) == (
        "Rest",
        ["Base.Idle", "Rest", "Sword", "Axe", "Base.Fight.Deep.Idle"],
    )
    assert transitions_of(layer) == [
        ("Base.Idle", "Axe", "Go and Weapon == 1"),
        ("Base.Idle", "Sword", "Go"),
        ("Base.Fight.Deep.Idle", "Rest", "not Go and Weapon != 0"),
        ("Base.Fight.Deep.Idle", "Rest", "not Go and Tired"),
        ("Base.Fight.Deep.Idle", "Base.Idle", "not Go"),
    ]


def test_timing_interruption_mute_and_solo(imported, tmp_path):
    unity = Asset()
    one, two = unity.state("One", anim(tmp_path, "A", 2), Speed=-4), unity.state("Two", anim(tmp_path, "B", 3))
    root = unity.machine("Base", [one, two])
    unity.link(root, one, "X > 0.5", duration=0.1, HasFixedDuration=0, CanTransitionToSelf=0, InterruptionSource=2)
    unity.link(root, two, exit_time=2, CanTransitionToSelf=0)
    unity.link(root, two)
    unity.link(
        one,
        two,
        exit_time=0,
        duration=0.5,
        HasFixedDuration=0,
        TransitionOffset=0.5,
        InterruptionSource=4,
        OrderedInterruption=0,
    )
    unity.link(one, two, "X < 1", Mute=1)
    for number, flags in enumerate([{}, {"Solo": 1}, {"Solo": 1, "Mute": 1}]):
        unity.link(two, one, f"X > {number}", **flags)
    unity.controller({"X": 0.25}, root)
    ran = imported(unity.save(tmp_path / "It.controller"))
    assert (ran.asset["variables"], ran.layer["clips"]["One"]) == ({"X": 0.25}, {"length": 2, "speed": -4})
    timed = {
        "exit_time": 1,
        "duration": 0.25,
        "offset": 1.5,
        "interruptible": "destination_then_source",
        "ordered": False,
    }
    assert ran.layer["transitions"] == [
        {
            "from": "any",
            "to": "One",
            "when": "X > 0.5",
            "duration": 0.1,
            "relative": True,
            "interruptible": True,
            "to_self": "skip",
        },
        {"from": "One", "to": "Two", "exit_time": 2},
        {"from": "One", "to": "Two", **timed},
        {"from": "Two", "to": "One", "when": "X > 1"},
    ]
    assert "Any State of 'Base': a transition has no condition and no exit time" in ran.stderr


def test_trees_nest_and_hold_embedded_clips(imported, tmp_path):
    unity = Asset()
    walk = unity.clip("Walk", 2, loop=True, events=[(0.5, "Step")])
    direct = unity.tree(4, ["Gone"], [(walk, "X"), (NONE, "Y")], NormalizedBlendValues=1)
    tree = unity.tree(2, ["X", "Y"], [(direct, (0, 1)), (anim(tmp_path, "Run", 4), (1, -1))])
    ran = imported(
        one_state(tmp_path, tree, {"X": 0.0, "Y": 0.0}, unity, Speed=2, SpeedParameterActive=1, SpeedParameter="Y")
    )
    inner = {"normalize": True, "motions": {"Walk": {"weight": "X", "length": 2}, "none": {"weight": "Y", "length": 1}}}
    motions = {"Blend Tree 2": {"at": [0, 1], "blend": inner}, "Run": {"at": [1, -1], "length": 4}}
    assert ran.layer["clips"]["Only"] == {
        "length": 4,
        "loop": True,
        "speed": "2 * Y",
        "blend": {"by": ["X", "Y"], "directional": True, "motions": motions},
        "events": [{"name": "Step", "at": 1, "motion": "Walk"}],
    }
    assert ran.stderr == ""


def test_a_synced_layer_keeps_in_step_with_an_overridden_clip(imported, tmp_path):
    unity = Asset()
    idle, run = unity.state("Idle"), unity.state("Run", clip := anim(tmp_path, "Run", 1, loop=True))
    unity.link(idle, run, "Go")
    layers = unity[unity.controller({"Go": None}, unity.machine("Base", [idle, run]))]["m_AnimatorLayers"]
    limp = [{"m_State": run, "m_Motion": anim(tmp_path, "Limp", 4, loop=True)}]
    layers.append(
        {"m_Name": "Hurt", "m_StateMachine": NONE, "m_Motions": limp, "m_SyncedLayerIndex": 0, "m_DefaultWeight": 0.5}
    )
    base, over = unity.save(tmp_path / "Base.controller"), Asset()
    pairs = [{"m_OriginalClip": clip, "m_OverrideClip": anim(tmp_path, "Slow", 2, loop=True)}]
    over.add("AnimatorOverrideController", Controller=elsewhere(base.name, 9100000), Clips=pairs)
    asset = imported(over.save(tmp_path / "Big.overrideController")).asset
    play = (
        Play({"controllers": {"body": "it"}}, controllers={"it": asset}).at(1, do("set_stats", stats={"Go": 1})).at(6)
    )
    shown = [
        (layer["weight"], layer["actionclip"], layer["playback_time"])
        for layer in play.state()["controllers"]["body"]["layers"]
    ]
    assert shown == [(1, "Run", 0.5), (0.5, "Run", 1)]


def text_property(text):
    return b"S" + struct.pack("<I", len(text)) + text


BINARY_FBX = (
    b"Kaydara FBX Binary  \0" + b"".join(map(text_property, (b"TimeMode", b"enum", b"", b""))) + b"I\x03\0\0\0"
    + b"".join(
        b"\x04Take" + text_property(name) + b"\0\x09LocalTimeL" + struct.pack("<qcq", 0, b"L", 46_186_158_000 * s)
        for name, s in ((b"Take 001", 3), (b"mixamo.com", 5))
    )
)  # fmt: skip
TEXT_FBX = b'; FBX\nP: "TimeMode", "enum", "", "",14\nP: "CustomFrameRate", "double", "Number", "",12\n'


@pytest.mark.parametrize(
    ("fbx", "flags", "length"), [(BINARY_FBX, [], 1), (TEXT_FBX, [], 5), (None, ["--fps", 20], 3), (None, [], 2)]
)
@pytest.mark.parametrize("table", ["internalIDToNameTable", "fileIDToRecycleName", "none"])
def test_a_models_clip_has_the_frames_in_its_meta_at_the_models_frame_rate(
    imported, tmp_path, fbx, flags, length, table
):
    file_id, name = -203655887218126122, "mixamo.com"
    tables = {
        "internalIDToNameTable": [{"first": {74: file_id}, "second": clip_name} for clip_name in ("Old", name)],
        "fileIDToRecycleName": {file_id: name},
    }
    cut = {
        "name": name,
        "firstFrame": 10,
        "lastFrame": 70,
        "loopTime": 1,
        "events": [{"time": 0.5, "functionName": "Hit", "intParameter": 2}],
    }
    importer = {table: tables.get(table), "animations": {"clipAnimations": [{"name": "Old", "lastFrame": 1}, cut]}}
    write_meta(tmp_path / "Model.FBX", ModelImporter=importer)
    if fbx:
        (tmp_path / "Model.FBX").write_bytes(fbx)
    ran = imported(one_state(tmp_path, elsewhere("Model.FBX", file_id)), *flags)
    assert ran.layer["clips"]["Only"] == {
        "length": length,
        "loop": True,
        "events": [{"name": "Hit", "at": length / 2, "value": "2"}],
    }
    assert ("give --fps" in ran.stderr) == (not fbx and not flags)


def test_a_model_whose_meta_lists_no_clips_gives_the_length_of_its_take(imported, tmp_path):
    write_meta(tmp_path / "Model.fbx", ModelImporter={"animations": {"clipAnimations": []}})
    (tmp_path / "Model.fbx").write_bytes(BINARY_FBX)
    assert imported(one_state(tmp_path, elsewhere("Model.fbx", -203655887218126122))).layer["clips"]["Only"] == {
        "length": 5
    }


def test_clips_are_found_in_the_project_or_the_folders_given_and_nowhere_else(imported, tmp_path):
    inside, outside = anim(tmp_path / "game/Packages/kit", "In", 2), anim(tmp_path / "outside", "Out", 3)
    folder = tmp_path / "game/Assets/deep"
    assert imported(one_state(folder, inside)).layer["clips"]["Only"] == {"length": 2}
    (folder / "linked").symlink_to(tmp_path / "outside")
    path = one_state(folder, outside)
    ran = imported(path)
    assert (ran.exit_code, ran.layer["clips"]["Only"]) == (0, {"length": 1})
    assert "the state 'Base.Only': the length of a clip is unknown" in ran.stderr
    assert imported(path, "--assets", tmp_path / "outside").layer["clips"]["Only"] == {"length": 3}
    write_meta(folder / "Out.anim")
    (folder / "Out.anim").symlink_to(tmp_path / "outside/Out.anim")
    assert "Out.anim: the file is a link to outside the folders" in imported(path).stderr


def test_what_cannot_be_imported_gets_a_warning(imported, tmp_path):
    unity = Asset()
    write_meta(tmp_path / "Footsteps.cs")
    script = unity.add("MonoBehaviour", Script=elsewhere("Footsteps.cs", 11500000))
    (tmp_path / "Big.anim").write_text("version https://git-lfs.github.com/spec/v1\n")
    write_meta(tmp_path / "Big.anim")
    one = unity.state("any", elsewhere("Big.anim"), StateMachineBehaviours=[script], TimeParameterActive=1)
    two = unity.state("null")
    unity.link(one, two, "Is")
    unity.link(two, one, "target", exit_time=0.9)
    unity.controller(
        {"Is Dead": False, "Is_Dead": False, "target": None},
        unity.machine("Base", [one, two]),
        unity.machine("Bare", []),
    )
    ran = imported(unity.save(tmp_path / "It.controller"))
    assert (ran.asset["variables"], transitions_of(ran.layer)) == (
        {"Is_Dead_2": 0, "Is_Dead": 0},
        [("null", "Base.any", "target_2")],
    )
    for words in (
        "'Footsteps' does not run",
        "Git LFS pointer",
        "Motion Time parameter",
        "called 'Is_Dead_2'",
        "'Is', which does not exist",
        "'trigger_window'",
    ):
        assert words in ran.stderr


GUARD_BYTES = GUARD.read_bytes()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\0\0\0\x9a\0\0\x10\x20\0\0\0\x16" + b"2022.3.1f1\0", "Force Text"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 9\n", "git lfs pull"),
        (
            GUARD_BYTES.replace(
                b"  m_Speed: 1\n", b"<<<<<<< HEAD\n  m_Speed: 1\n=======\n  m_Speed: 2\n>>>>>>> x\n", 1
            ),
            "merge conflict",
        ),
        (GUARD_BYTES[: len(GUARD_BYTES) // 2], "cut short"),
        (GUARD_BYTES[:-30], "cut short"),
        (b"", "is empty"),
        (b"name: duel\n", "not a Unity asset"),
        (GUARD_BYTES.replace(b"m_Speed: 1", b"m_Speed: NaN", 1), "m_Speed must be a finite number"),
        (GUARD_BYTES.replace(b"m_Speed: 1", b"m_Speed: 1e9", 1), "cannot be imported"),
        (GUARD_BYTES.replace(b"m_Speed: 1", b"m_Speed: " + b"[" * 100_000, 1), "nest"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_invalid_file_is_refused_with_the_cause(imported, tmp_path, data, cause):
    (tmp_path / "It.controller").write_bytes(data)
    ran = imported(tmp_path / "It.controller")
    assert (ran.exit_code, ran.stdout, cause in ran.stderr) == (2, "", True), ran.stderr


def test_trees_machines_and_overrides_that_hold_themselves_are_refused(imported, tmp_path):
    unity = Asset()
    tree = unity.tree(0, ["X"], [(NONE, 0)])
    unity[tree]["m_Childs"][0]["m_Motion"] = tree
    assert "nested deeper" in imported(one_state(tmp_path, tree, {"X": 0.0}, unity)).stderr
    root = (unity := Asset()).machine("Base", [])
    unity[root]["m_ChildStateMachines"] = [{"m_StateMachine": root}]
    unity.controller({}, root)
    assert "holds itself" in imported(unity.save(tmp_path / "It.controller")).stderr
    (unity := Asset()).add("AnimatorOverrideController", Controller=elsewhere("It.overrideController"), Clips=[])
    assert "overrides itself" in imported(unity.save(tmp_path / "It.overrideController")).stderr


def test_a_file_with_lines_changed_at_random_never_gives_a_traceback(imported, tmp_path):
    dice, codes = random.Random(0), set()
    for _ in range(120):
        lines = GUARD_BYTES.splitlines(keepends=True)
        at = dice.randrange(len(lines))
        lines[at] = dice.choice(
            [b"", dice.choice(lines), lines[at].partition(b":")[0] + dice.choice([b": -1\n", b": [x]\n", b": {}\n"])]
        )
        (tmp_path / "It.controller").write_bytes(b"".join(lines))
        codes.add(imported(tmp_path / "It.controller").exit_code)
    assert codes == {0, 2}


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r"])
def test_line_endings_change_nothing_and_check_detects_a_stale_file(imported, tmp_path, line_end):
    source, out = tmp_path / "Guard.controller", tmp_path / "new" / "guard.yaml"
    source.write_bytes(b"\xef\xbb\xbf" + GUARD_BYTES.replace(b"\n", line_end))
    flags = ["--assets", GUARD.parent, "-o", out]
    assert [imported(source, *flags, *more).exit_code for more in (["--check"], [], ["--check"])] == [1, 0, 0]
    assert out.read_text() == imported(GUARD).stdout
    source.write_bytes(GUARD_BYTES.replace(b"m_Speed: 1", b"m_Speed: 2", 1))
    assert imported(source, *flags, "--check").exit_code == 1
    out.write_text("format: 1\n")
    assert (imported(source, *flags).exit_code, out.read_text()) == (2, "format: 1\n")
