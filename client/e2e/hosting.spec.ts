import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync } from "node:fs";
import { get } from "node:https";
import { join } from "node:path";
import { allSee, expect, plainPicture, test } from "./support";
import { freePort } from "./support/nginx";

const read = (path: string) => readFileSync(join(import.meta.dirname, "../..", path), "utf8");
const TRUSTING = { ignoreHTTPSErrors: true };

function certify(folder: string) {
  const [cert, key] = ["fullchain.pem", "privkey.pem"].map((name) => join(folder, name));
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=lan.test";
  const files = ["-out", cert, "-keyout", key, "-addext", "subjectAltName=DNS:lan.test"];
  execFileSync("openssl", [...request.split(" "), ...files], { stdio: "pipe" });
  chmodSync(key, 0o644);
  return { cert, key };
}

/** Two friends win a level before a spectator, through a save and a restart, and ask only `lobby`. */
async function playAt(lobby: string, server, restart, newPlayer) {
  const everyone = [];
  const asked = new Set<string>();
  for (const _ of ["host", "friend", "spectator"]) {
    const player = await newPlayer(TRUSTING);
    player.page.on("request", (request) => asked.add(request.url()));
    player.page.on("websocket", (socket) => asked.add(socket.url().replace("wss:", "https:")));
    everyone.push(player);
  }
  const [host, friend, spectator] = everyone;
  await host.makeRoom(lobby.slice(0, -1));
  const { play, watch } = await host.links();
  expect([play, watch].map((link) => link.split("#")[0])).toEqual([
    `${lobby}play`,
    `${lobby}watch`,
  ]);
  await friend.join(play);
  await spectator.join(watch);
  const spark = await host.place("spark", 0.3, 0.4);

  server.save("assets/wisp.svg", plainPicture("#ff00ff"));
  for (const player of everyone) player.fetched.length = 0;
  await expect.poll(() => spectator.fetched.length).toBeGreaterThan(0);

  await server.stop();
  const move = await friend.place("move", 0.7, 0.4);
  await restart();
  await host.tie(spark, move);
  await allSee(everyone, async (player) => (await player.threads()).length, 1);
  await friend.button("Play").click();
  for (const player of everyone) await expect(player.ending).toContainText("Won in");

  expect([...asked].filter((url) => /^http/.test(url) && !`${url}/`.startsWith(lobby))).toEqual([]);
  for (const player of everyone) player.excuse(/WebSocket|Failed to load resource/);
}

test("friends play through nginx, under a prefix, as the manual sets it up", async ({
  server,
  nginx,
  newPlayer,
}) => {
  const port = await freePort();
  const lobby = `https://lan.test:${port}/loom/`;
  const flags = ["--public-url", lobby, "--trust-proxy", "127.0.0.1", "--log", "debug"];
  server.init().keepOnlyLevel("first-light");
  await server.start(...flags);
  certify(nginx.folder);
  const example = /```nginx\n([^`]+)/.exec(read("docs/hosting.md"))[1];
  await nginx.run(
    example
      .replace("listen 443", `listen 127.0.0.1:${port}`)
      .replace(":7878", `:${server.port}`)
      .replaceAll("/etc/letsencrypt/live/games.example.com", nginx.folder),
  );

  const headers = { "x-forwarded-for": "192.0.2.1" };
  const options = { headers, localAddress: "127.0.0.2", rejectUnauthorized: false, agent: false };
  const [answer] = await once(get(`https://127.0.0.1:${port}/loom/metrics`, options), "response");
  expect(answer.resume().statusCode).toBe(403);
  await expect.poll(() => server.terminal).toContain("GET /metrics client=127.0.0.2");

  await playAt(lobby, server, () => server.start(...flags), newPlayer);
});

test("friends play over the server's own TLS", async ({ server, newPlayer }) => {
  server.port = await freePort();
  const lobby = `https://lan.test:${server.port}/`;
  const { cert, key } = certify(server.folder);
  const start = () => server.start("--public-url", lobby, "--tls-cert", cert, "--tls-key", key);
  server.init().keepOnlyLevel("first-light");
  await start();
  await playAt(lobby, server, start, newPlayer);
});
