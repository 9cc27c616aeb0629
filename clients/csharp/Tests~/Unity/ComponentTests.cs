using System.Collections.Generic;
using System.Linq;
using Castline.Unity;
using UnityEditor.Animations;
using UnityEngine;
using UnityEngine.Playables;

namespace Castline.Tests
{
    /// <summary>Runs the Unity components against a fake server, on stand-ins for Unity.</summary>
    internal static class ComponentTests
    {
        private const string Me = "guest-1";

        public static void ABlendTreeFadesIntoASkillsClipWithNoStateMachineOfUnitys()
        {
            var move = State("Move", Tree(Clip("Idle", 2), Clip("Walk", 0.8f)));
            var arms = Layer("Arms", State("Block", Clip("mixamo.com", 1)));
            arms.avatarMask = new AvatarMask();
            var scene = new Scene("animator", Layer("Base Layer", move, State("Swing", Clip("swing_01", 4))), arms);
            scene.Enter("Base Layer", new
            {
                actionclip = "Swing",
                playback_time = 0.25,
                previous = "Move",
                previous_time = 1,
                previous_weights = new { Idle = 0.25, Walk = 0.75 },
                transition_duration = 0.2,
                blend_time = 0.1,
                blend = 0.5,
            });
            Check.Same(scene.Playing(0), new object[] { new object[] { "Idle", 1, 0.125 }, new object[] { "Walk", 0.4, 0.375 }, new object[] { "swing_01", 1, 0.5 } });
            Check.Same(scene.Layers.Select(layer => layer.Weight), new[] { 1, 0 });
            Check.True(scene.Layers[1].Mask == arms.avatarMask && scene.Animator.runtimeAnimatorController is null);
            Check.Same(Debug.Warnings, new string[0]);
        }

        public static void TheFirstLayersMatchWhateverTheirNamesAndWhatIsMissingIsNamedOnce()
        {
            var scene = new Scene("duel", Layer("Base Layer", State("Idle", Clip("breathe", 1))));
            Check.Same(scene.Playing(0).Select(entry => entry[0]), new[] { "breathe" });
            scene.Enter("base", new { actionclip = "smash", blend = 1 });
            scene.Enter("base", new { actionclip = "idle", previous = "smash", transition_duration = 1, blend = 0 });
            Check.True(Debug.Warnings[0].Contains("layer 'arms' is not played, because Layers has only: Base Layer"));
            Check.Same(Debug.Warnings.Count(warning => warning.Contains("'smash' is not played")), 1);
        }

        public static void AControllerIsReadUnderTheNamesThatTheImporterGives()
        {
            var (walk, limp) = (Clip("Walk", 1), Clip("Limp", 1));
            var (move, inAir) = (State("Move", Tree(walk, walk, null)), State("Land", Clip("soft", 1)));
            var leader = Layer("Base Layer", move, State("Land", null));
            var air = new AnimatorStateMachine { name = "Air", states = new[] { new ChildAnimatorState { state = inAir } } };
            leader.stateMachine.stateMachines = new[] { new ChildAnimatorStateMachine { stateMachine = air } };
            var synced = new AnimatorControllerLayer { name = "Hurt", syncedLayerIndex = 0, blendingMode = AnimatorLayerBlendingMode.Additive };
            synced.Motions[move] = limp;
            var overridden = new AnimatorOverrideController { runtimeAnimatorController = new AnimatorController { layers = new[] { leader, synced } } };
            overridden.Overrides[limp] = Clip("Crawl", 1);
            var layers = ControllerReader.LayersOf(overridden);
            Check.Same(layers.Select(layer => layer.Clips.Select(entry => $"{entry.Name}={entry.Clip?.name}")), new[]
            {
                new[] { "Move/Walk=Walk", "Move/Walk 2=Walk", "Move/none=", "Base Layer.Land=", "Base Layer.Air.Land=soft" },
                new[] { "Move=Crawl", "Base Layer.Land=", "Base Layer.Air.Land=" },
            });
            Check.True(layers[1].IsAdditive);
        }

        public static void EachActorGetsAPrefabThatIsPlacedAndThenDestroyed()
        {
            var scene = new Scene("moba");
            var other = scene.Server.Room.Actors.First(actor => actor != Me);
            scene.Server.Tick(100, null, new { @event = "motion", actor = other, x = 3, y = 4, vx = 0, vy = 0, facing = 90, placed = true });
            scene.Server.Wait(200);
            GameObject.RunFrame();
            var (placed, graphs) = (scene.Spawner.Find(other)!.transform, PlayableGraph.Alive);
            Check.Same(new[] { placed.localPosition.x, placed.localPosition.y, placed.localPosition.z, placed.localEulerAngles.y }.Select(value => (double)value), new[] { 3, 0, 4, 0 });
            scene.Server.Tick(106, null, new { @event = "despawn", actor = other });
            GameObject.RunFrame();
            Check.True(scene.Spawner.Find(other) is null && PlayableGraph.Alive == graphs - 1);
        }

        public static void TheSampleSendsAKeysPressAndRelease()
        {
            var scene = new Scene("duel");
            scene.Spawner.gameObject.Add(new KeyboardPlayer());
            foreach (var keys in new[] { new[] { KeyCode.J }, new[] { KeyCode.J }, new KeyCode[0] })
            {
                Input.Now = keys.ToHashSet();
                GameObject.RunFrame();
            }
            Check.Same(scene.Server.Link.Commands.Select(sent => $"{sent["input"].Text} {sent["value"].Number}"), new[] { "light 1", "light 0" });
        }

        private static AnimationClip Clip(string name, float length) => new AnimationClip { name = name, length = length };

        private static AnimatorState State(string name, Motion? motion) => new AnimatorState { name = name, motion = motion };

        private static BlendTree Tree(params Motion?[] motions) =>
            new BlendTree { name = "Blend Tree", children = motions.Select(motion => new ChildMotion { motion = motion }).ToArray() };

        private static AnimatorControllerLayer Layer(string name, params AnimatorState[] states) => new AnimatorControllerLayer
        {
            name = name,
            stateMachine = new AnimatorStateMachine { states = states.Select(state => new ChildAnimatorState { state = state }).ToArray() },
        };

        /// <summary>A scene that is set up as the manual says, and has joined one of the recorded matches.</summary>
        private sealed class Scene
        {
            public Scene(string match, params AnimatorControllerLayer[] layers)
            {
                GameObject.Scene.Clear();
                Debug.Warnings.Clear();
                var (prefab, root) = (new GameObject { IsPrefab = true }, new GameObject());
                prefab.Add(new Animator { runtimeAnimatorController = new AnimatorController { layers = layers } });
                prefab.Add(new CastlineAnimator());
                var room = root.Add(new CastlineRoom { JoinsOnStart = false });
                Spawner = root.Add(new CastlineSpawner { DefaultPrefab = prefab.Add(new CastlineActor()) });
                Server = new FakeServer(match, join: room.Join);
                Spawner.Prefabs = new[] { new CastlineSpawner.KindPrefab { Kind = Server.Room.State().Kind, Prefab = Spawner.DefaultPrefab } };
                GameObject.RunFrame();
                GameObject.RunFrame();
            }

            public FakeServer Server { get; }
            public CastlineSpawner Spawner { get; }
            public Animator Animator => Spawner.Find(Me)!.GetComponent<Animator>();
            public List<Node> Layers => Animator.Output!.Inputs;

            /// <summary>Lists the name, time and weight of each animation that shows on a layer.</summary>
            public List<object[]> Playing(int layer) => Layers[layer].Inputs
                .Where(input => input.Weight > 0 && input.Speed == 0)
                .OrderBy(input => input.Clip!.name, System.StringComparer.Ordinal)
                .Select(input => new object[] { input.Clip!.name, input.Time, input.Weight })
                .ToList();

            public void Enter(string layer, object clip)
            {
                var fields = (Dictionary<string, object?>)Plain.Of(clip)!;
                (fields["event"], fields["actor"], fields["controller"], fields["layer"]) = ("clip", Me, "body", layer);
                Server.Tick(100, null, fields);
                GameObject.RunFrame();
            }
        }
    }
}
