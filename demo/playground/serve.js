// Serves one page on loopback.
//
//   node demo/playground/serve.js PAGE PORT
import { readFileSync } from "node:fs";
import { createServer } from "node:http";

const [page, port] = process.argv.slice(2);

const server = createServer((request, response) => {
  const isPage = /^\/(index\.html)?(\?|$)/.test(request.url);
  response.writeHead(isPage ? 200 : 404, {
    "Content-Type": "text/html; charset=utf-8",
    "Cache-Control": "no-store",
  });
  response.end(isPage ? readFileSync(page) : "");
});

server.on("error", (error) => {
  console.error(`Cannot serve on port ${port} (${error.code}). Choose another: make playground PORT=8081`);
  process.exit(1);
});
server.listen(Number(port), "127.0.0.1", () => {
  console.log(`The playground is at http://127.0.0.1:${server.address().port}/ until you press Ctrl+C.`);
});
