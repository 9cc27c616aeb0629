using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.Animations;
using UnityEngine.Playables;

namespace Castline.Unity
{
    /// <summary>Plays an actor's ActiveClips on an Animator. It needs a <see cref="CastlineActor"/> here or above.</summary>
    /// <remarks>
    /// The server has already run the state machine, so a second one could only disagree with it. This component
    /// therefore takes the controller off the Animator, and plays the animation clips through a playable graph, at the
    /// times and with the weights that the server has. A blend tree is then some clips with weights, and a synced layer
    /// is a layer like any other.
    /// </remarks>
    [RequireComponent(typeof(Animator))]
    public sealed class CastlineAnimator : MonoBehaviour
    {
        [Tooltip("The controller's name in the game file. Leave this empty for the actor's first.")]
        public string Controller = "";

        [Tooltip("The animations of each layer. Choose 'Read the Animator' in this component's menu to fill them in again.")]
        public LayerAnimations[] Layers = Array.Empty<LayerAnimations>();

        private readonly List<ActiveClip> _clips = new List<ActiveClip>();
        private readonly List<LayerMixer> _mixers = new List<LayerMixer>();
        private CastlineActor _actor = null!;
        private PlayableGraph _graph;
        private AnimationLayerMixerPlayable _root;
        private IDisposable? _watch;
        private bool _isStale = true;

        private string? ControllerName => Controller == "" ? null : Controller;

        private void Start()
        {
            _actor = GetComponentInParent<CastlineActor>();
            if (_actor != null) return;
            Warn("there is no CastlineActor on this object or above it, so nothing is played");
            enabled = false;
        }

        private void Update()
        {
            if (!_actor.IsPresent) return;
            var room = _actor.Room!;
            _watch ??= room.On<GameEvent>(happened =>
                _isStale |= happened is ResumedEvent || (happened is ControllerEvent or SpawnEvent && happened.Actor == _actor.Id));
            if (_isStale) BuildGraph(room);
            room.Clips(_actor.Id, ControllerName, _clips);
            for (var index = 0; index < Math.Min(_mixers.Count, _clips.Count); index++)
            {
                _root.SetInputWeight(index, _mixers[index].Show(_clips[index]));
            }
        }

        private void OnDestroy()
        {
            _watch?.Dispose();
            if (_graph.IsValid()) _graph.Destroy();
        }

        private void BuildGraph(Room room)
        {
            _isStale = false;
            if (_graph.IsValid()) _graph.Destroy();
            _mixers.Clear();
            var animator = GetComponent<Animator>();
            // The server moves the body, and sends the clips' events.
            (animator.runtimeAnimatorController, animator.applyRootMotion, animator.fireEvents) = (null, false, false);
            _graph = PlayableGraph.Create(name);
            _root = AnimationLayerMixerPlayable.Create(_graph, 0);
            foreach (var info in LayersOfGame(room))
            {
                var animations = AnimationsFor(info, isFirst: _mixers.Count == 0);
                var mixer = new LayerMixer(_graph, info, animations, Warn);
                var input = (uint)_root.AddInput(mixer.Playable, 0, 0);
                _root.SetLayerAdditive(input, info.Mode == "additive" || animations is { IsAdditive: true });
                if (animations != null && animations.Mask != null) _root.SetLayerMaskFromAvatarMask(input, animations.Mask);
                _mixers.Add(mixer);
            }
            AnimationPlayableOutput.Create(_graph, name, animator).SetSourcePlayable(_root);
            _graph.Play();
        }

        private IReadOnlyList<LayerInfo> LayersOfGame(Room room)
        {
            var controllers = room.State(_actor.Id).Controllers;
            if (controllers.TryGetValue(ControllerName ?? controllers.Keys.FirstOrDefault() ?? "", out var controller))
            {
                return controller.Asset is null ? Array.Empty<LayerInfo>() : room.Game.Controllers[controller.Asset];
            }
            Warn($"the actor has no controller '{Controller}'; it has: {string.Join(", ", controllers.Keys)}");
            return Array.Empty<LayerInfo>();
        }

        /// <summary>Finds a layer by name. The first layers match anyway, since Unity calls its own "Base Layer".</summary>
        private LayerAnimations? AnimationsFor(LayerInfo info, bool isFirst)
        {
            var named = Array.Find(Layers, layer => string.Equals(layer.Name, info.Name, StringComparison.OrdinalIgnoreCase));
            var found = named ?? (isFirst ? Layers.FirstOrDefault() : null);
            if (found is null)
            {
                Warn($"the game's layer '{info.Name}' is not played, because Layers has only: {string.Join(", ", Layers.Select(layer => layer.Name))}");
            }
            return found;
        }

        private void Warn(string message) => Debug.LogWarning($"Castline: {name}: {message}", this);

#if UNITY_EDITOR
        // The editor calls this when the component is added. Only the editor can read a controller's states.
        [ContextMenu("Read the Animator")]
        private void Reset()
        {
            UnityEditor.Undo.RecordObject(this, "Read the Animator");
            Layers = ControllerReader.LayersOf(GetComponent<Animator>().runtimeAnimatorController);
        }
#endif
    }
}
