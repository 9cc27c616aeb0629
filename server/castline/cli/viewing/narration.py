"""Describes events in plain English, for the notes under a timeline and for `castline watch`."""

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
    "range": "it has no target in range",
    "line_of_sight": "a wall is in the way",
    "channel_busy": "the channel {cause} is held",
    "queue_timeout": "its channels were still held when its queue_window closed",
    "buffer_timeout": "the skill was still running when its input_buffer closed",
    "interrupted": "an interrupt dropped it while it waited",
}


def narrate(event: Event) -> tuple[str, str] | None:
    """Return an event's description and its Rich style, or None for an event that needs no note, like a key press."""
    match event["event"]:
        case "spawn" if "was" in event:
            return f"changes from {event['was']} to {event['kind']}", "bold"
        case "spawn":
            return "comes into sight" if "by_sight" in event else f"spawns as {event['kind']}", "dim"
        case "despawn":
            return "goes out of sight" if "by_sight" in event else "despawns", "dim"
        case "target":
            return f"targets {event['target'] or 'nobody'}", "dim"
        case "stat" if event["stat"] != "casting":
            return f"{event['stat']} = {event['value']:g}", ""
        case "skill":
            return f"{'gains' if event['change'] == 'added' else 'loses'} {event['skill']}", ""
        case "phase" if event["phase"] == "interrupted":
            return f"{event['state']} interrupted: {event['reason']}", "magenta"
        case "request" if event["outcome"] == "refused":
            why = _REFUSALS.get(event["reason"], "no reason given").format(cause=event.get("cause", "its breaks_when"))
            return f"{event['skill']} refused ({event['reason']}): {event.get('message', why)}", "red"
        case "request":
            return f"{event['skill']} {event['outcome']}", "cyan"
        case "cooldown":
            return f"{event['skill']} cools down until tick {event['ends']}", "dim"
        case "charges":
            return f"{event['skill']} has charges: {event['charges']}", "dim"
        case "motion" if event.get("placed"):
            return f"is put at {_point(event)}", "dim"
        case "hit":
            return f"is hit by {_cause(event)}{', and stops it' if event['outcome'] == 'cancelled' else ''}", "bold"
        case "effect":
            absorbed = f", with {event['absorbed']:g} absorbed" if event["absorbed"] else ""
            return f"{event['stat']} {event['amount']:+g} from {_cause(event)}{absorbed}", ""
        case "status":
            stacks = f" x{event['stacks']}" if event.get("stacks", 1) != 1 else ""
            return f"{event['status']}{stacks} {event['change']}", "cyan"
        case "object" if event["change"] != "changed" and "by_sight" not in event:
            return f"{event['name']} {event['change']} at {_point(event)}", "dim"
        case "clip_event":
            return f"{event['clip']} reaches {event['name']}", "dim"
        case "death":
            return f"is killed by {_cause(event)}" if event["source"] or event["skill"] else "dies", "bold red"
        case "revive":
            return f"is revived by {_cause(event)}" if event["source"] or event["skill"] else "revives", "bold"
        case "rename":
            return f"is now called {quote(event['name'])}", "dim"
        case "respawn":
            return "respawns", "dim"
        case "script":
            return f"script {event['script']} {event['change']}", "red" if event["change"] == "failed" else "dim"
        case "cue" if event["data"] is not None:
            return f"{event['script']} shows {quote(event['data'])}", "dim"
        case "custom":
            return f"emits {event['name']} {quote(event['data'])}", "blue"
        case "ask":
            return f"asks {event['service']} {quote(event['request'])} (call {event['call']})", "blue"
        case "answer" if event["error"] is not None:
            return f"call {event['call']} to {event['service']} fails: {event['error']}", "red"
        case "answer":
            return f"{event['service']} answers {quote(event['data'])} (call {event['call']})", "blue"
        case "notice":
            return f"tells the backend {event['name']} {quote(event['data'])}", "blue"
        case "drop":
            return "loses its connection", "dim"
        case "resume":
            return "is connected again", "dim"
        case "variable":
            return f"{event['variable']} = {event['value']:g}", ""
        case "wall":
            is_up, named = event["change"] == "up", f" {event['name']}" if event["name"] else ""
            if event["ends"] is None:
                return f"{'the' if named else 'a'} door{named} {'closes' if is_up else 'opens'}", ""
            return f"the wall{named} " + (f"goes up, until tick {event['ends']}" if is_up else "comes down"), ""
        case "room_phase":
            until = "" if event["ends"] is None else f", until tick {event['ends']}"
            return f"the phase {event['phase']} starts{until}", "bold"
        case "seat":
            return "is played by a bot" if event["is_bot"] else "is ready" if event["ready"] else "is not ready", "dim"
        case "result":
            return f"the match ends: {event['outcome']}", "bold"
        case "warning":
            return f"warning: {event['message']}", "yellow"
        case "error":
            return f"{event.get('do') or 'a command'} failed ({event['error']}): {event['message']}", "red"
    return None


def _point(event: Event) -> str:
    return f"({event['x']:.4g}, {event['y']:.4g})"


def _cause(event: Event) -> str:
    how = event.get("status") or event["skill"]
    return " with ".join(filter(None, (event["source"] or "nobody", how)))
