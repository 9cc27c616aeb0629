"""Dense ticks, which the subprotocol `castline.v2.msgpack` sends. docs/reference/protocol.md defines the format.

A dense tick is a shorter way to write a packed tick, and a client expands it to that packed tick before anything else.

Most events repeat an earlier event in all but a few values. Each event is therefore cut into three parts: its actor, a
form that holds whatever tends to repeat, and a body with the values that fill the form's holes. A form is sent once,
just before its first use, and from then on one byte stands for it. An actor is sent only if it differs from the actor
of the event before. An actor's state is treated alike: its form is the state in which its kind starts, and its body
lists the differences.

Forms describe themselves, so a client needs no new code to expand an event or a field that the schema has gained.
"""
