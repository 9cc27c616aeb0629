using System;
using UnityEngine;

namespace Castline.Unity
{
    /// <summary>What a <see cref="CastlineAnimator"/> needs to play one layer of the game's controller.</summary>
    [Serializable]
    public sealed class LayerAnimations
    {
        [Tooltip("The layer's name in the game file.")]
        public string Name = "";

        [Tooltip("The bones that the layer moves. With none, it moves them all.")]
        public AvatarMask? Mask;

        [Tooltip("Whether the layer adds to those before it. The game file's 'mode: additive' says so too.")]
        public bool IsAdditive;

        public NamedClip[] Clips = Array.Empty<NamedClip>();

        internal NamedClip? Find(string name) =>
            Array.Find(Clips, entry => string.Equals(entry.Name, name, StringComparison.OrdinalIgnoreCase));

        /// <summary>The animation for one clip of the game file, or for one motion of a blend tree.</summary>
        [Serializable]
        public sealed class NamedClip
        {
            [Tooltip("The clip's name in the game file. For a blend tree's motion, write 'clip/motion' or only 'motion'.")]
            public string Name = "";

            [Tooltip("With none, the layers below show through.")]
            public AnimationClip? Clip;
        }
    }
}
