/** Reads and writes the page's address, which names the room and may name the player and the game. */

const ROOM_NAME = /^[A-Za-z0-9][\w.-]{0,63}$/;

export const ROOM_NAME_RULE = "1 to 64 letters, digits, '_', '-' and '.', starting with a letter or digit";

export const fromAddress = (key: string) => new URLSearchParams(location.search).get(key);

/** Changes one parameter of the address without loading the page again. Null removes the parameter. */
export function setInAddress(key: string, value: string | null): void {
  const url = new URL(location.href);
  if (value === null) url.searchParams.delete(key);
  else url.searchParams.set(key, value);
  history.replaceState(null, "", url);
}

export const madeUpRoom = () => `yard-${Math.random().toString(36).slice(2, 7)}`;

/** The page checks names itself, because a browser would turn a name such as `..` into another address altogether. */
export const isRoomName = (name: string) => ROOM_NAME.test(name);

/** The game and the version that the address asks for, as options for `join`. */
export function wantedGame(): { game?: string; version?: string } {
  const [game, version] = [fromAddress("game"), fromAddress("version")];
  return { ...(game && { game }), ...(version && { version }) };
}

/** The actor that `?watch=ACTOR` names, as an option for `join`. */
export function followed(): { follow?: string } {
  const follow = fromAddress("watch");
  return follow ? { follow } : {};
}

/** The link names the game too, since the friend may be the first to arrive, and so open the room. */
export function invitationTo(room: string): string {
  const { game } = wantedGame();
  return new URL(`?${new URLSearchParams({ room, ...(game && { game }) })}`, location.href).href;
}

export function socketOf(room: string): URL {
  const url = new URL(`v1/rooms/${room}/ws`, location.href);
  url.protocol = url.protocol.replace("http", "ws");
  return url;
}

/** Returns the room that a ticket is for. A ticket that cannot be read is left for the server to explain. */
export function roomOfTicket(ticket: string): string | undefined {
  try {
    const { room } = JSON.parse(atob((ticket.split(".")[1] ?? "").replaceAll("-", "+").replaceAll("_", "/")));
    return typeof room === "string" && isRoomName(room) ? room : undefined;
  } catch {
    return undefined;
  }
}
