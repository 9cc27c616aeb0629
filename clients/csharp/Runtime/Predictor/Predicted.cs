// What the predictor expects to happen.

namespace Castline.Predicting
{
    internal abstract class Predicted
    {
        public long Tick;
    }

    internal sealed class PredictedPhase : Predicted
    {
        public string Skill = "", State = "";
        public Phase Phase;
    }

    internal sealed class PredictedClip : Predicted
    {
        public LayerRule Layer = null!;
        public string? Clip;
        public double Offset, Fade, Speed;
        public int? By;
    }

    internal sealed class PredictedClipMark : Predicted
    {
        public LayerRule Layer = null!;
        public string Clip = "", Name = "";
        public string? Value;
    }

    internal sealed class PredictedLaunch : Predicted
    {
        public string Name = "";
        public BodyMotion Motion;
        public long Ends;
        public bool ThroughWalls;
    }
}
