#if UNITY_EDITOR
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor.Animations;
using UnityEngine;

namespace Castline.Unity
{
    /// <summary>Lists the animations of an Animator's controller, under the names that <c>castline import</c> gives them.</summary>
    internal static class ControllerReader
    {
        public static LayerAnimations[] LayersOf(RuntimeAnimatorController? assigned)
        {
            var overrides = assigned as AnimatorOverrideController;
            var controller = (overrides != null ? overrides.runtimeAnimatorController : assigned) as AnimatorController;
            if (controller == null) return Array.Empty<LayerAnimations>();
            var layers = controller.layers;
            return layers.Select(layer => new LayerAnimations
            {
                Name = layer.name,
                Mask = layer.avatarMask,
                IsAdditive = layer.blendingMode == AnimatorLayerBlendingMode.Additive,
                Clips = ClipsOf(layer, layer.syncedLayerIndex < 0 ? layer : layers[layer.syncedLayerIndex], overrides).ToArray(),
            }).ToArray();
        }

        /// <summary>A synced layer has the states of its <c>leader</c>, with motions of its own.</summary>
        private static IEnumerable<LayerAnimations.NamedClip> ClipsOf(
            AnimatorControllerLayer layer, AnimatorControllerLayer leader, AnimatorOverrideController? overrides)
        {
            var states = StatesOf(leader.stateMachine, leader.name).ToList();
            foreach (var (path, state) in states)
            {
                var needsPath = state.name is "any" or "exit" || states.Count(other => other.State.name == state.name) > 1;
                var name = needsPath ? $"{path}.{state.name}" : state.name;
                var motion = layer == leader ? state.motion : layer.GetOverrideMotion(state);
                foreach (var (leaf, clip) in LeavesOf(motion, overrides, new HashSet<string>()))
                {
                    yield return new LayerAnimations.NamedClip { Name = motion is BlendTree ? $"{name}/{leaf}" : name, Clip = clip };
                }
            }
        }

        private static IEnumerable<(string Path, AnimatorState State)> StatesOf(AnimatorStateMachine machine, string path) =>
            machine.states.Select(child => (path, child.state)).Concat(
                machine.stateMachines.SelectMany(child => StatesOf(child.stateMachine, $"{path}.{child.stateMachine.name}")));

        /// <summary>Within one state, a name that is taken already gets a number, as in "Walk 2".</summary>
        private static IEnumerable<(string Name, AnimationClip? Clip)> LeavesOf(
            Motion? motion, AnimatorOverrideController? overrides, HashSet<string> taken)
        {
            var clip = motion as AnimationClip;
            if (clip != null && overrides != null) motion = clip = overrides[clip];
            var stem = motion == null ? "none" : motion.name;
            var name = stem;
            for (var number = 2; !taken.Add(name); number++) name = $"{stem} {number}";
            if (motion is not BlendTree tree) return new[] { (name, clip) };
            return tree.children.SelectMany(child => LeavesOf(child.motion, overrides, taken)).ToList();
        }
    }
}
#endif
