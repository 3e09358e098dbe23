// Written by `signoff hook install`. Before the agent stops, signoff may send it back with what it can fix.
import { execFile } from "node:child_process";

// What to tell the agent, or nothing if it may stop. Any failure lets it stop.
function ask(host, cwd, stop, signal) {
  return new Promise((resolve) => {
    const child = execFile("signoff", ["hook", "stop", host], { cwd, signal }, (_error, reply) => resolve(reply));
    child.stdin?.on("error", () => {});
    child.stdin?.end(JSON.stringify(stop));
  })
    .then((reply) => JSON.parse(reply).reason)
    .catch(() => undefined);
}

