const { readFileSync } = require("node:fs");
const { createServer } = require("node:http");

createServer((_, response) => {
  response.setHeader("content-type", "text/html");
  response.end(readFileSync("index.html"));
}).listen(process.env.PORT, "127.0.0.1");
