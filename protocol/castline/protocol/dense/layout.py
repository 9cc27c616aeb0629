"""The numbers that the writer and the readers of dense ticks agree on."""

from typing import Final

# A tick's first byte holds these two flags and the tick's lowest bits. Every other message begins with 0x80 or more.
HAS_ACK: Final = 0x40
HAS_TICK: Final = 0x20
TICK_CYCLE: Final = 32
FIRST_OTHER_MESSAGE: Final = 0x80

# Each entry of a tick begins with a head. Below `HAS_ACTOR`, the head is a form's number or one of the last three here.
HAS_ACTOR: Final = 0x80
SHORT_FORMS: Final = 112  # From this head on, a second byte is needed for the form's number.
WHOLE_STATE: Final = 125
WHOLE_EVENT: Final = 126
NEW_FORM: Final = 127
MOST_FORMS: Final = SHORT_FORMS + 256 * (WHOLE_STATE - SHORT_FORMS)

# A form's first item says what the form expands to.
ARRAY_FORM: Final = 0
MAP_FORM: Final = 1
SPAWN_FORM: Final = 2
MARK_FORM: Final = 3
STATE_FORM: Final = 4

# These are the ways in which the value for a hole is written.
ANY_VALUE: Final = 0
THOUSANDTHS: Final = 1
INT16: Final = 2
INT24: Final = 3
UINT16: Final = 4

# In a state's differences, a map with this key holds a value that is to be taken as it is.
AS_IT_IS: Final = "is"
