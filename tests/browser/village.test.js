// Meters, routes, states, marks and position queries, in the live view and the reasons.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";

import { hotwit, openGame } from "./harness.js";

/** A guard on its route, and a thief who stands just out of its bow's range. It answers the host, and moves nobody. */
function standOff(root) {
  cpSync(join(import.meta.dirname, "../../examples/village"), root, { recursive: true });
  const host = spawn(hotwit, ["pipe", "--editor", "--root", root]);
  const set = [
    { id: 1, kind: "guard", mind: "guard", pos: [10, 0, 20], props: { route: "lane" } },
    { id: 2, kind: "thief", pos: [28, 0, 20], props: { hidden: false, light: 0 } },
  ];
  const lane = [8, 14, 20].map((x) => [x, 0, 12]);
  const send = (frame) => host.stdin.write(`${JSON.stringify({ dt: 0.2, ...frame })}\n`);
  host.on("exit", () => clearInterval(timer));
  host.stdin.on("error", () => {});
  host.next = { set, routes: { lane } };
  const timer = setInterval(() => {
    send(host.next);
    host.next = {};
  }, 50);
  createInterface(host.stdout).on("line", (line) => {
    const started = JSON.parse(line).start ?? [];
    for (const { op, name, args } of started.filter(({ name }) => name !== "move_to")) {
      const result = args.from?.map(([, , z]) => (name === "ask_sight" ? z > 24 : 9));
      (host.next.done ??= []).push({ op, result });
    }
  });
  return host;
}

test("a guard's route, suspicion, transitions and query are explained", async () => {
  const { page, server, stop } = await openGame(standOff);
  await page.getByLabel("Watched agent").fill("1");
  await page.keyboard.press("Enter");
  await page.getByRole("tab", { name: "Graph", selected: true }).waitFor();
  await page.getByRole("tab", { name: "Why" }).click();
  const section = (name) => page.getByRole("region", { name, exact: true });
  await section("Places").getByText("follows the route lane: making for point 1 of 3").waitFor();
  await section("Meters").getByText("unaware").waitFor();

  server.next.set = [{ id: 2, props: { light: 1 } }];
  await section("Meters")
    .getByText(/alerted · seen \+/)
    .waitFor();
  await section("Plan")
    .getByText(/raise_alarm › fight, by has_shouted \(outcome\)/)
    .waitFor();
  await section("Places")
    .getByText(/chose \(.*\) of 6\d points/)
    .waitFor();
  await section("Places")
    .getByText(/\d+ × fails sees/)
    .waitFor();
  assert.match(await section("Places").innerText(), /short_walk/);
  await stop();
});
