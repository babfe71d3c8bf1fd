// Usage: node serve.js dynalite|kinesalite [DATA_DIRECTORY]. Prints the port once it listens.
const [name, path] = process.argv.slice(2);

// kinesalite drops records after a day, delivered or not, and a page of them reads as a shard's end.
// Its API allows no more than a week.
if (name === "kinesalite") {
  const db = require("kinesalite/db");
  const { create } = db;
  db.create = (options) => {
    const store = create(options);
    const { getStream } = store;
    store.getStream = (stream, done) =>
      getStream(stream, (error, found) => done(error, found && { ...found, RetentionPeriodHours: 1e6 }));
    return store;
  };
}

const server = require(name)({
  path,
  createTableMs: 0,
  deleteTableMs: 0,
  createStreamMs: 0,
  deleteStreamMs: 0,
  updateStreamMs: 0,
  shardLimit: 10000,
});

// The emulators welcome every web page. A browser names the page's origin; an SDK has none.
const [answer] = server.listeners("request");
server.removeAllListeners("request").on("request", (request, response) =>
  request.headers.origin ? response.writeHead(403).end() : answer(request, response),
);

// The emulators throw if a client dies in the middle of a request, which would end this process.
server.on("request", (request) => request.removeAllListeners("error"));

// Closing idle connections would race with clients that are about to use them again.
server.keepAliveTimeout = 0;

// Ctrl-C reaches the whole process group, but the parent decides the order of stopping.
process.on("SIGINT", () => {});

server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }, () =>
  console.log(`port ${server.address().port}`),
);
