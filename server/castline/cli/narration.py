"""Events in a designer's words, for the timeline and `watch`."""

from typing import Final

from castline.game.problems import quote
from castline.protocol.events import Event

_REFUSALS: Final = {
    "unknown_skill": "the actor does not have it",
    "running": "it is already running, with no input_buffer",
    "blocked": "{cause} blocks it",
    "cooldown": "it is cooling down",
    "cost": "not enough {cause}",
    "requires": "its `requires` does not hold",
    "channel_busy": "the channel {cause} is held",
    "queue_timeout": "its channels were still held when its queue_window closed",
    "buffer_timeout": "the skill was still running when its input_buffer closed",
    "interrupted": "an interrupt dropped it while it waited",
}


def narrate(event: Event) -> tuple[str, str] | None:
    """The words and their style; None for what a lane shows better."""
    match event["event"]:
        case "spawn":
            return f"spawns as {event['kind']}", "dim"
        case "despawn":
            return "despawns", "dim"
        case "target":
            return f"targets {event['target'] or 'nobody'}", "dim"
        case "stat" if event["stat"] != "casting":
            return f"{event['stat']} = {event['value']:g}", ""
        case "skill":
            return f"{'gains' if event['change'] == 'added' else 'loses'} {event['skill']}", ""
        case "phase" if event["phase"] == "interrupted":
            return f"{event['state']} interrupted: {event['reason']}", "magenta"
        case "request" if event["outcome"] == "refused":
            why = _REFUSALS.get(event["reason"], "no reason given").format(cause=event.get("cause"))
            return f"{event['skill']} refused ({event['reason']}): {why}", "red"
        case "request":
            return f"{event['skill']} {event['outcome']}", "cyan"
        case "cooldown":
            return f"{event['skill']} cools down until tick {event['ends']}", "dim"
        case "respawn":
            return "respawns", "dim"
        case "script":
            return f"script {event['script']} {event['change']}", "red" if event["change"] == "failed" else "dim"
        case "cue" if event["data"] is not None:
            return f"{event['script']} shows {quote(event['data'])}", "dim"
        case "custom":
            return f"emits {event['name']} {quote(event['data'])}", "blue"
        case "variable":
            return f"{event['variable']} = {event['value']:g}", ""
        case "result":
            return f"the match ends: {event['outcome']}", "bold"
        case "warning":
            return f"warning: {event['message']}", "yellow"
        case "error":
            return f"{event.get('do') or 'a command'} failed ({event['error']}): {event['message']}", "red"
    return None
