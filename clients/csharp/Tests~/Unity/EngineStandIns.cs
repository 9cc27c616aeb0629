// Stand-ins for the parts of Unity that the package uses, with the signatures of Unity's scripting reference. They do
// just enough for the tests to see what the components ask of Unity. They cannot show what Unity would then do.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace UnityEngine
{
    public sealed class RequireComponent : Attribute { public RequireComponent(Type requiredComponent) { } }

    public sealed class DefaultExecutionOrder : Attribute
    {
        public DefaultExecutionOrder(int order) => this.order = order;
        public int order { get; }
    }

    public sealed class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }

    public sealed class ContextMenu : Attribute { public ContextMenu(string itemName) { } }

    public enum RuntimePlatform { LinuxPlayer, WebGLPlayer }

    public enum KeyCode { W, A, S, D, J, K, Space }

    public static class Application { public static RuntimePlatform platform => RuntimePlatform.LinuxPlayer; }

    public static class Input
    {
        public static HashSet<KeyCode> Before = new HashSet<KeyCode>();
        public static HashSet<KeyCode> Now = new HashSet<KeyCode>();
        public static bool GetKey(KeyCode key) => Now.Contains(key);
        public static bool GetKeyDown(KeyCode key) => Now.Contains(key) && !Before.Contains(key);
        public static bool GetKeyUp(KeyCode key) => !Now.Contains(key) && Before.Contains(key);
    }

    public static class Debug
    {
        public static readonly List<string> Warnings = new List<string>();
        public static void LogWarning(object message, Object context) => Warnings.Add($"{message}");
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
    }

    public class Object
    {
        public string name { get; set; } = "";

        public static T Instantiate<T>(T original, Transform parent) where T : Object
        {
            var copy = new GameObject();
            foreach (var component in (original as Component)!.gameObject.Components) copy.Add((Component)component.MemberwiseClone());
            return copy.Components.OfType<T>().Single();
        }

        public static void Destroy(Object obj) => ((GameObject)obj).Remove();
    }

    public sealed class GameObject : Object
    {
        /// <summary>The components that each frame runs, and whether each has started. Prefabs are not among them.</summary>
        public static readonly Dictionary<Component, bool> Scene = new Dictionary<Component, bool>();
        public readonly List<Component> Components = new List<Component>();
        public readonly Transform transform = new Transform();
        public bool IsPrefab;

        public static void RunFrame()
        {
            int OrderOf(Component component) => component.GetType().GetCustomAttribute<DefaultExecutionOrder>()?.order ?? 0;
            foreach (var component in Scene.Keys.OrderBy(OrderOf).ToList().Where(Scene.ContainsKey))
            {
                if (!Scene[component]) component.Call("Start");
                Scene[component] = true;
                if (component.enabled) component.Call("Update");
            }
            Input.Before = new HashSet<KeyCode>(Input.Now);
        }

        public T Add<T>(T component) where T : Component
        {
            Components.Add(component);
            component.gameObject = this;
            if (!IsPrefab) Scene.Add(component, false);
            component.Call(IsPrefab ? "Reset" : "Awake");
            return component;
        }

        public void Remove() => Components.ForEach(component => { if (Scene.Remove(component)) component.Call("OnDestroy"); });
    }

    public class Component : Object
    {
        public GameObject gameObject { get; set; } = null!;
        public Transform transform => gameObject.transform;
        public bool enabled { get; set; } = true;
        public T GetComponent<T>() => gameObject.Components.OfType<T>().FirstOrDefault()!;
        public T GetComponentInParent<T>() => GetComponent<T>();
        public void Call(string message) => GetType().GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance)?.Invoke(this, null);
    }

    public sealed class Transform
    {
        public Vector3 localPosition { get; set; }
        public Vector3 localEulerAngles { get; set; }
    }

    public class MonoBehaviour : Component { }

    public sealed class AvatarMask : Object { }

    public class Motion : Object { }

    public sealed class AnimationClip : Motion { public float length { get; set; } }

    public class RuntimeAnimatorController : Object { }

    public sealed class AnimatorOverrideController : RuntimeAnimatorController
    {
        public readonly Dictionary<AnimationClip, AnimationClip> Overrides = new Dictionary<AnimationClip, AnimationClip>();
        public RuntimeAnimatorController runtimeAnimatorController { get; set; } = null!;
        public AnimationClip this[AnimationClip clip] => Overrides.GetValueOrDefault(clip, clip);
    }

    public sealed class Animator : Component
    {
        public Playables.Node? Output;
        public RuntimeAnimatorController? runtimeAnimatorController { get; set; }
        public bool applyRootMotion { get; set; }
        public bool fireEvents { get; set; }
    }
}

namespace UnityEngine.Playables
{
    /// <summary>What the tests read of a playable.</summary>
    public sealed class Node
    {
        public readonly List<Node> Inputs = new List<Node>();
        public AnimationClip? Clip;
        public AvatarMask? Mask;
        public bool IsAdditive;
        public double Time, Speed = 1, Weight;
    }

    public interface IPlayable { Node Node { get; } }

    public struct PlayableGraph
    {
        public static int Alive;
        private bool _isValid;

        public static PlayableGraph Create(string name)
        {
            Alive++;
            return new PlayableGraph { _isValid = true };
        }

        public bool IsValid() => _isValid;
        public void Play() { }
        public void Destroy() => Alive--;
    }

    public static class PlayableExtensions
    {
        public static int AddInput<U, V>(this U playable, V sourcePlayable, int sourceOutputIndex, float weight = 0)
            where U : struct, IPlayable where V : struct, IPlayable
        {
            playable.Node.Inputs.Add(sourcePlayable.Node);
            sourcePlayable.Node.Weight = weight;
            return playable.Node.Inputs.Count - 1;
        }

        public static void SetInputWeight<U>(this U playable, int inputIndex, float weight) where U : struct, IPlayable =>
            playable.Node.Inputs[inputIndex].Weight = weight;

        public static void SetTime<U>(this U playable, double value) where U : struct, IPlayable => playable.Node.Time = value;
        public static void SetSpeed<U>(this U playable, double value) where U : struct, IPlayable => playable.Node.Speed = value;

        public static void SetSourcePlayable<V>(this Animations.AnimationPlayableOutput output, V value) where V : struct, IPlayable =>
            output.Target.Output = value.Node;
    }
}

namespace UnityEngine.Animations
{
    using Playables;

    public struct AnimationPlayableOutput
    {
        public Animator Target;
        public static AnimationPlayableOutput Create(PlayableGraph graph, string name, Animator target) => new() { Target = target };
    }

    public struct AnimationClipPlayable : IPlayable
    {
        public Node Node { get; private set; }
        public static AnimationClipPlayable Create(PlayableGraph graph, AnimationClip clip) => new() { Node = new Node { Clip = clip } };
        public void SetApplyFootIK(bool value) { }
    }

    public struct AnimationMixerPlayable : IPlayable
    {
        public Node Node { get; private set; }
        public static AnimationMixerPlayable Create(PlayableGraph graph, int inputCount) => new() { Node = new Node() };
    }

    public struct AnimationLayerMixerPlayable : IPlayable
    {
        public Node Node { get; private set; }
        public static AnimationLayerMixerPlayable Create(PlayableGraph graph, int inputCount) => new() { Node = new Node() };
        public void SetLayerAdditive(uint layerIndex, bool value) => Node.Inputs[(int)layerIndex].IsAdditive = value;

        public void SetLayerMaskFromAvatarMask(uint layerIndex, AvatarMask mask) =>
            Node.Inputs[(int)layerIndex].Mask = mask ?? throw new ArgumentNullException(nameof(mask));
    }
}
