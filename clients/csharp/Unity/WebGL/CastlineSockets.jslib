// The browser's half of WebGLTransport.cs. Each socket queues what happens to it, until C# asks with CastlineNext.
// Unity 2021's toolchain reads only ES5 here.
var CastlineSockets = {
  $castline: {
    links: {},
    lastId: 0,
    // A hidden tab stops asking. Past this many bytes its socket is closed, and the client resumes when it runs again.
    mostQueuedBytes: 16777216,
  },

  CastlineOpen: function (url, subprotocols) {
    var link = { queue: [], bytes: 0 };
    castline.links[++castline.lastId] = link;
    try {
      link.socket = new WebSocket(UTF8ToString(url), UTF8ToString(subprotocols).split(","));
    } catch (error) {
      console.warn("Castline: " + error.message);
      link.queue.push(-1006);
      return castline.lastId;
    }
    link.socket.binaryType = "arraybuffer";
    link.socket.onopen = function () {
      link.queue.push(-2);
    };
    link.socket.onmessage = function (event) {
      link.queue.push(new Uint8Array(event.data));
      link.bytes += event.data.byteLength;
      if (link.bytes > castline.mostQueuedBytes) link.socket.close(4000);
    };
    link.socket.onclose = function (event) {
      link.queue.push(-event.code);
    };
    return castline.lastId;
  },

  // Returns the length of the next message, -1 if nothing is new, -2 for the opening, or minus the close code.
  CastlineNext: function (id) {
    var link = castline.links[id];
    if (!link || !link.queue.length) return -1;
    if (typeof link.queue[0] !== "number") return link.queue[0].length;
    if (link.queue[0] !== -2) delete castline.links[id];
    return link.queue.shift();
  },

  CastlineTake: function (id, pointer) {
    var link = castline.links[id];
    var message = link.queue.shift();
    link.bytes -= message.length;
    HEAPU8.set(message, pointer >>> 0);
  },

  CastlineSend: function (id, pointer, length) {
    var link = castline.links[id];
    if (link && link.socket && link.socket.readyState === WebSocket.OPEN) {
      link.socket.send(HEAPU8.slice(pointer >>> 0, (pointer >>> 0) + length));
    }
  },

  CastlineClose: function (id, code) {
    var link = castline.links[id];
    delete castline.links[id];
    if (link && link.socket) link.socket.close(code);
  },
};

autoAddDeps(CastlineSockets, "$castline");
mergeInto(LibraryManager.library, CastlineSockets);
