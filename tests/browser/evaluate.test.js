import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";

import { hotwit, openCommand, openEditor } from "./harness.js";

/** A search in the background has only the time that the page and the game leave. */
const WHOLE_SEARCH_MS = 240_000;

/** Opens the Evaluate tab on short matches. */
async function openEvaluate(game, seconds) {
  const editor = await openEditor(game, "--seconds", String(seconds));
  await editor.page.getByRole("tab", { name: "Evaluate" }).click();
  const panel = editor.page.getByRole("tabpanel", { name: "Evaluate" });
  const button = (name) => panel.getByRole("button", { name, exact: true }).first();
  const scores = panel.getByRole("list", { name: "Scores" }).getByRole("listitem");
  const read = (file) => readFileSync(join(editor.root, file), "utf8");
  const lines = (goal) => read(`tuning/${game}/${goal}.jsonl`).trim().split("\n").map(JSON.parse);

  async function score(stars) {
    const before = await scores.count();
    await editor.page.keyboard.press(String(stars));
    await scores.nth(before).getByRole("button", { name: "Watch" }).waitFor();
    await panel.getByText(", over").waitFor();
    await scores.nth(before).getByPlaceholder(/ · /).waitFor();
  }
  async function next() {
    await button("Next run").click();
    await panel.locator(".ev-run").getByRole("group", { name: "No score" }).waitFor();
  }
  await panel.getByText("None yet for this goal").waitFor();
  return { ...editor, panel, button, scores, read, lines, score, next };
}

test("a designer scores runs, compares the result and saves it as a preset", async () => {
  const { page, root, stop, panel, button, scores, read, lines, score, next } = await openEvaluate("fishing", 40);
  const note = "太慢了 <b>2</b> slow";
  await panel.getByLabel("Note", { exact: true }).pressSequentially(note);
  await page.keyboard.press("Enter");
  await score(1);
  await next();
  await score(5);
  await next();
  await score(3);

  const scored = lines("default").filter((line) => line.kind === "score");
  const given = [...new Map(scored.map((line) => [line.run, line])).values()];
  const told = given.map((line) => `${line.stars} ${line.note}`);
  assert.deepEqual(told, [`1 ${note}`, "5 undefined", "3 undefined"], "a digit in a note is no score");
  assert.notDeepEqual(given[0].weights, given[1].weights);
  assert.equal(await panel.getByLabel("Note on score 1").inputValue(), note);
  const cli = (...args) => JSON.parse(execFileSync(hotwit, [...args, "--root", root, "--json"]));
  const { metrics } = cli("run", "fishing", "--seconds", "40");
  assert.deepEqual(given[0].metrics, { ...given[0].metrics, ...metrics }, "the whole match was scored");

  await page.reload();
  await page.getByRole("tab", { name: "Evaluate" }).click();
  await panel.locator(".ev-run").getByRole("button", { name: "4 of 5" }).click();
  await scores.first().getByRole("group", { name: "4 of 5 stars" }).waitFor();
  assert.equal(await scores.count(), 3, "after a reload it is still the same run");
  await panel.getByLabel("Goal", { exact: true }).press("2");

  // A double click, whose second half lands on the answer that has moved up.
  const undo = scores.first().getByRole("button", { name: "Undo" });
  await undo.dispatchEvent("click", { detail: 1 });
  await scores.nth(2).waitFor({ state: "detached" });
  await undo.dispatchEvent("click", { detail: 2 });
  await page.getByRole("button", { name: "Put it back" }).click();
  await scores.first().getByRole("group", { name: "4 of 5 stars" }).waitFor();
  assert.equal(await scores.count(), 3, "a double click takes back one answer, and a digit in a menu is none");
  await button("Compare").click();
  await panel.getByRole("row", { name: /^casts/ }).waitFor();
  for (const name of ["Watch best", "Watch start"]) {
    await button(name).click();
    await panel.getByRole("button", { name, pressed: true }).waitFor();
  }

  await panel.getByLabel("Preset's name").fill("novice");
  const novice = read("presets/fishing/novice.json");
  await button("Save preset").click();
  await button("Overwrite").waitFor();
  assert.equal(read("presets/fishing/novice.json"), novice);
  await button("Overwrite").click();
  await page.getByText("Saved presets/fishing/novice.json").waitFor();

  await panel.getByLabel("Preset's name").fill("我的");
  await button("Save preset").click();
  await button("我的").click();
  await panel.getByRole("button", { name: "我的", pressed: true }).waitFor();
  const { values } = JSON.parse(read("presets/fishing/我的.json"));
  await panel.getByRole("progressbar", { name: "Search" }).waitFor({ state: "detached", timeout: WHOLE_SEARCH_MS });
  await panel
    .locator(".ev-moved .ev-path")
    .nth(Object.keys(values).length - 1)
    .waitFor();
  const moved = await panel.locator(".ev-moved .ev-path").allTextContents();
  assert.ok(moved.length > 0);
  assert.deepEqual(Object.keys(values).sort(), moved.sort());
  assert.deepEqual(JSON.parse(read("presets/fishing/novice.json")).values, values);
  await stop();
});

test("a named goal keeps its own scores and starting preset, and its search can be stopped", async () => {
  const { page, stop, panel, button, scores, lines, score } = await openEvaluate("dungeon", 60);
  await button("New goal").click();
  await panel.getByLabel("New goal's name").fill("../up");
  await button("Create").click();
  await page.getByText("cannot name a goal").waitFor();
  await panel.getByLabel("New goal's name").fill("wary");
  await button("Create").click();
  await panel.getByLabel("Starts from").selectOption("cautious");
  await score(4);
  assert.deepEqual(lines("wary")[0].presets, ["cautious"]);

  await panel.getByText(/go on scoring/).waitFor();
  await button("Stop").click();
  await button("Search again").waitFor();
  assert.equal(await scores.count(), 1);
  await panel.getByLabel("Goal", { exact: true }).selectOption("default");
  await panel.getByText("None yet for this goal").waitFor();
  await stop();
});

test("wishes, A or B, a stretch, a lock and an aim reach the goal, and what is liked is plotted", async () => {
  const { page, stop, panel, button, scores, lines, score, next } = await openEvaluate("dungeon", 15);
  const last = async (count) => (await scores.nth(count - 1).waitFor(), lines("default").at(-1));
  await score(2);
  await next();
  await button("Less chase_s").click();
  assert.equal((await last(2)).way, "less");
  await panel.getByRole("img", { name: "Stars against chase_s" }).waitFor();
  await button("Better").click();
  const { better, worse } = await last(3);
  assert.deepEqual([better.run, worse.run], [lines("default").at(-2).run, lines("default").find((it) => it.stars).run]);

  const lanes = await page.locator("#timeline canvas").boundingBox();
  await page.keyboard.down("Shift");
  await page.mouse.move(lanes.x + 150, lanes.y + 40);
  await page.mouse.down();
  await page.mouse.move(lanes.x + 400, lanes.y + 40);
  await page.mouse.up();
  await page.keyboard.up("Shift");
  await panel.getByText("The stretch from").waitFor();
  await panel.getByRole("group", { name: "Part of the run" }).getByRole("button", { name: "5 of 5" }).click();
  const stretch = await last(4);
  assert.ok(stretch.kind === "stretch" && stretch.agent === 1 && stretch.to_s - stretch.from_s > 4, stretch);

  await panel.getByText("at the starting point").click();
  await button("Lock plan.think_interval_s").click();
  await panel.getByRole("button", { name: "Lock plan.think_interval_s", pressed: true }).waitFor();
  await panel.getByLabel("Metric to aim at").selectOption("damage_dealt");
  await panel.getByLabel("Aim", { exact: true }).selectOption("target");
  await panel.getByLabel("Target mean").fill("30000");
  await button("Aim").click();
  await button("damage_dealt at 30000 ×").waitFor();
  assert.deepEqual(lines("default").at(-1).aims, { damage_dealt: { target: 30000 } });
  await panel.getByText("The aim for damage_dealt is missed").waitFor({ timeout: WHOLE_SEARCH_MS });
  await stop();
});

test("a preset is set against the Method files, and baked into them", async () => {
  const { page, stop, panel, button, read } = await openEvaluate("dungeon", 15);
  await panel.getByLabel("to", { exact: true }).selectOption("assassin");
  await panel.getByRole("row", { name: "plan.player_priority 0.05 0.45" }).waitFor();
  await button("Bake into the Method files…").click();
  await button("Bake").click();
  await page.getByText("Wrote methods/dungeon/plan.lua").waitFor();
  assert.match(read("methods/dungeon/plan.lua"), /player_priority = 0.45,/);
  await panel.getByRole("row", { name: "plan.player_priority" }).waitFor({ state: "detached" });
  await stop();
});

test("a real game's live runs are scored, and its agents get the best weights or a preset", async () => {
  const { page, server, stop } = await openCommand("pipe", "--editor");
  const replies = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  async function send(line) {
    server.stdin.write(`${JSON.stringify(line)}\n`);
    return JSON.parse((await replies.next()).value);
  }
  await send({ dt: 0.1, set: [{ id: 7, kind: "enemy", pos: [0, 0, 0], mind: "dungeon" }] });
  await page.getByRole("tab", { name: "Evaluate" }).click();
  await page.getByText("Your game has begun no run").waitFor();
  assert.equal(await page.getByRole("tabpanel", { name: "Evaluate" }).getByLabel("Mind").inputValue(), "dungeon");
  await page.evaluate(async () => (await import("./link.js")).call("watch", { agent: 7 }));

  const scores = page.getByRole("list", { name: "Scores" }).getByRole("listitem");
  for (const [nth, stars] of [1, 5, 3].entries()) {
    await send({ begin_run: { mind: "dungeon", goal: "default", values: { "plan.chase_zero_m": 5 + 3 * stars } } });
    await send({ dt: 0.1 });
    await send({ end_run: { metrics: { chase_s: 111 * stars } } });
    await page
      .locator(".ev-run")
      .getByText(String(111 * stars))
      .waitFor();
    await page.keyboard.press(String(stars));
    await scores.nth(nth).waitFor();
  }
  await page.getByText("It is too early to trust these weights: score at least 5 more.").waitFor();
  await page.getByRole("button", { name: "Apply best" }).click();
  await page.getByText("The mind's agents have these weights now.").waitFor();
  const chase = (await send({ settings: 7 })).values["plan.chase_zero_m"];
  assert.ok(chase.layer === "tuning" && chase.value > 14, chase);

  await page.getByRole("button", { name: "cautious" }).click();
  await page.getByRole("button", { name: "cautious", pressed: true }).waitFor();
  assert.notEqual((await send({ settings: 7 })).values["plan.chase_zero_m"].layer, "tuning");

  await send({ begin_run: { mind: "dungeon" } });
  await send({ dt: 0.1 });
  await page.getByText("so far", { exact: false }).first().waitFor();
  await page.getByLabel("Note", { exact: true }).fill("this one");
  await send({ end_run: { metrics: { chase_s: 77 } } });
  await send({ begin_run: { mind: "dungeon" } });
  await page.locator(".ev-run").getByText("77").waitFor();
  await page.locator(".ev-run").getByRole("button", { name: "2 of 5" }).click();
  assert.equal(await page.getByLabel("Note on score 4").inputValue(), "this one");
  assert.match(await page.getByLabel("Note on score 4").getAttribute("placeholder"), /chase_s 77/);
  assert.deepEqual((await send({ inspect: 7 })).presets, ["cautious"]);
  await stop();
});
