using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Castline.Unity
{
    /// <summary>Makes a copy of a prefab for each actor that the player can see, and destroys it when the actor goes.</summary>
    [RequireComponent(typeof(CastlineRoom))]
    [DefaultExecutionOrder(-90)]
    public sealed class CastlineSpawner : MonoBehaviour
    {
        [Tooltip("The prefab for each kind of actor in the game file.")]
        public KindPrefab[] Prefabs = Array.Empty<KindPrefab>();

        [Tooltip("The prefab for any other kind that has a body. With none, such actors are not shown.")]
        public CastlineActor? DefaultPrefab;

        // Each actor's kind, and its copy unless that kind has no prefab.
        private readonly Dictionary<string, (string Kind, CastlineActor? Copy)> _shown = new Dictionary<string, (string, CastlineActor?)>();
        private Room? _room;
        private bool _isStale;

        /// <summary>Returns the object that shows an actor, or null if none does.</summary>
        public CastlineActor? Find(string? actor) => actor != null && _shown.TryGetValue(actor, out var shown) ? shown.Copy : null;

        private void Awake() => GetComponent<CastlineRoom>().Joining += Watch;

        private void Watch(Room room)
        {
            foreach (var actor in _shown.Keys.ToList()) Remove(actor);
            _room = room;
            room.On<GameEvent>(happened => _isStale |= happened is JoinedEvent or ResumedEvent or SpawnEvent or DespawnEvent);
        }

        // The room's state is whole only after Poll, so the handlers above do no more than note a change.
        private void Update()
        {
            if (!_isStale || _room is null) return;
            _isStale = false;
            foreach (var gone in _shown.Keys.Except(_room.Actors).ToList()) Remove(gone);
            foreach (var actor in _room.Actors)
            {
                var state = _room.State(actor);
                if (_shown.TryGetValue(actor, out var shown) && shown.Kind == state.Kind) continue;
                Remove(actor);
                _shown[actor] = (state.Kind, CopyFor(_room, state));
            }
        }

        private CastlineActor? CopyFor(Room room, ActorState state)
        {
            var listed = Array.Find(Prefabs, entry => entry.Kind == state.Kind);
            var prefab = listed != null ? listed.Prefab : state.Body is null ? null : DefaultPrefab;
            // An empty field of the Inspector only compares equal to null, so `is null` and `??` would miss it.
            if (prefab == null) return null;
            var copy = Instantiate(prefab, transform);
            copy.Bind(room, state.Actor);
            return copy;
        }

        private void Remove(string actor)
        {
            if (_shown.Remove(actor, out var shown) && shown.Copy != null) Destroy(shown.Copy.gameObject);
        }

        /// <summary>A kind of actor, and the prefab that shows it.</summary>
        [Serializable]
        public sealed class KindPrefab
        {
            public string Kind = "";
            public CastlineActor? Prefab;
        }
    }
}
