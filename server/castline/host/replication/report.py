"""A tick's events on their way from the room to its clients and its journal."""

from castline.host.seats.seat import Seat
from castline.protocol.emitted import Emitted, MapEvent
from castline.protocol.events import Event, State
from castline.protocol.packing import Packer


class TickReport:
    """One tick's events as clients are to get them, with a note of those that are meant for a single seat."""

    __slots__ = ("events", "private", "spawned", "transformed", "unshown", "altered", "packed", "states", "unfiltered")

    def __init__(self) -> None:
        self.events: list[Emitted] = []  # Each of these is encoded once, however many clients get it.
        self.private: dict[int, Seat] = {}  # The only seat that gets an event, by the event's index.
        self.spawned: dict[str, None] = {}  # The new actors, whose whole states go out with the tick.
        self.transformed: set[str] = set()  # The actors that have changed kind on this tick.
        self.states: dict[str, State] = {}  # A cache of the states that have been built on this tick, by actor.
        # If some clients have views, these are the indexes of the events for the clients that have none.
        self.unfiltered: list[int] | None = None
        # The journal stores what clients were sent, and needs these to get the room's own events back.
        self.unshown: list[tuple[int, Event]] = []  # The events that no client gets, with their places in the tick.
        self.altered: set[int] = set()  # The indexes of the events that were made or censored for some clients.
        self.packed: tuple[Packer, list[object]] | None = None

    def add_made(self, event: Event) -> int:
        """Adds an event that the server has made for some clients, and returns its index."""
        return self.add_altered(MapEvent(event))

    def add_altered(self, event: Emitted) -> int:
        """Adds an event that the room did not give in this form, and returns its index."""
        index = len(self.events)
        self.altered.add(index)
        self.events.append(event)
        return index

    def index_of(self, shown: Emitted, index: int) -> int:
        """Returns where `shown` is, given that it is the event at `index` or a censored copy, which is then added."""
        if shown is self.events[index]:
            return index
        place = self.add_altered(shown)
        if index in self.private:
            self.private[place] = self.private[index]
        return place
