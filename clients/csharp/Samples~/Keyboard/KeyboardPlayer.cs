using Castline.Unity;
using UnityEngine;

[RequireComponent(typeof(CastlineRoom))]
public sealed class KeyboardPlayer : MonoBehaviour
{
    private static readonly (KeyCode Key, string Input)[] Keys =
    {
        (KeyCode.W, "up"), (KeyCode.A, "left"), (KeyCode.S, "down"), (KeyCode.D, "right"),
        (KeyCode.J, "light"), (KeyCode.K, "heavy"), (KeyCode.Space, "roll"),
    };

    private void Update()
    {
        if (GetComponent<CastlineRoom>().Room is not { HasJoined: true } room) return;
        foreach (var (key, input) in Keys)
            if (Input.GetKeyDown(key) || Input.GetKeyUp(key)) room.Input(input, Input.GetKey(key));
    }
}
