// Stand-ins for the parts of Unity's editor that read an Animator's controller.

using System;
using System.Collections.Generic;
using UnityEngine;

namespace UnityEditor
{
    public static class Undo { public static void RecordObject(UnityEngine.Object objectToUndo, string name) { } }
}

namespace UnityEditor.Animations
{
    public enum AnimatorLayerBlendingMode { Override, Additive }

    public struct ChildMotion { public Motion? motion { get; set; } }

    public struct ChildAnimatorState { public AnimatorState state { get; set; } }

    public struct ChildAnimatorStateMachine { public AnimatorStateMachine stateMachine { get; set; } }

    public sealed class BlendTree : Motion { public ChildMotion[] children { get; set; } = Array.Empty<ChildMotion>(); }

    public sealed class AnimatorState : UnityEngine.Object { public Motion? motion { get; set; } }

    public sealed class AnimatorStateMachine : UnityEngine.Object
    {
        public ChildAnimatorState[] states { get; set; } = Array.Empty<ChildAnimatorState>();
        public ChildAnimatorStateMachine[] stateMachines { get; set; } = Array.Empty<ChildAnimatorStateMachine>();
    }

    public sealed class AnimatorControllerLayer
    {
        public readonly Dictionary<AnimatorState, Motion> Motions = new Dictionary<AnimatorState, Motion>();
        public string name { get; set; } = "";
        public AnimatorStateMachine stateMachine { get; set; } = null!;
        public AvatarMask? avatarMask { get; set; }
        public AnimatorLayerBlendingMode blendingMode { get; set; }
        public int syncedLayerIndex { get; set; } = -1;
        public Motion? GetOverrideMotion(AnimatorState state) => Motions.GetValueOrDefault(state);
    }

    public sealed class AnimatorController : RuntimeAnimatorController
    {
        public AnimatorControllerLayer[] layers { get; set; } = Array.Empty<AnimatorControllerLayer>();
    }
}
