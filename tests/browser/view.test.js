import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { hotwit, openCommand, openEditor } from "./harness.js";

const button = (within, name) => within.getByRole("button", { name, exact: true });
const stage = (page, name) => page.locator("#why").getByRole("region", { name, exact: true });
const call = (page, name, args) =>
  page.evaluate(async ([name, args]) => (await import("./link.js")).call(name, args), [name, args]);

/** Waits until something holds of what the page shows, and gives it. */
async function until(page, test, arg) {
  const state = await page.evaluateHandle(async () => (await import("./state.js")).state);
  const found = await page.waitForFunction(
    ([state, test, arg]) => state.view && globalThis.tests[test](state, arg),
    [state, await page.evaluate(`(globalThis.tests ??= []).push(${test}) - 1`), arg],
  );
  return found.jsonValue();
}

/** Starts the match again, paused, and plays this many ticks. */
async function rewind(page, ticks) {
  await until(page, () => true);
  await call(page, "control", { paused: true });
  const { epoch, setup } = await until(page, ({ view }) => view.paused && view);
  await call(page, "restart", setup);
  await call(page, "control", { paused: true });
  await until(page, ({ view }, epoch) => view.epoch > epoch, epoch);
  for (let tick = 0; tick < ticks; tick++) {
    const { time } = await call(page, "view", { epoch: 0, since: 0 });
    await call(page, "control", { step: true });
    await until(page, ({ view }, time) => view.time > time, time);
  }
}

/** Serves the editor from a game that the test plays, one frame at a time. */
async function openPipe() {
  const editor = await openCommand("pipe", "--editor", "--port", "0");
  const send = (frame) => editor.server.stdin.write(`${JSON.stringify(frame)}\n`);
  return { ...editor, send };
}

test("a breakpoint holds an Act, to be replaced, refused or allowed", async () => {
  const { page, stop } = await openEditor("fishing");
  await rewind(page, 0);
  await page.getByRole("button", { name: "Breakpoints" }).click();
  await button(page, "Break on any Act").click();
  await page.keyboard.press("Escape");
  await until(page, ({ view }) => view.breakpoints.length === 1);
  await button(page, "Play").click();

  const card = page.getByRole("region", { name: "Held by a breakpoint" });
  const first = await until(page, ({ view }) => view.held);
  assert.match(await card.innerText(), new RegExp(`About to start the Act ${first.proposal.name}`));
  await card.getByLabel("Replacement").selectOption("look_around");
  await button(card, "Replace").click();
  await until(page, ({ log }) => log.some((it) => it.event === "start" && it.name === "look_around"));

  const second = await until(page, ({ view }, last) => view.held?.number > last && view.held, first.number);
  await button(card, "Refuse").click();
  const refused = await until(page, ({ log }) => log.find((it) => it.event === "refuse"));
  assert.equal(refused.name, second.proposal.name);

  const third = await until(page, ({ view }, last) => view.held?.number > last && view.held, second.number);
  await button(card, "Allow").click();
  const since = { name: third.proposal.name, t: refused.t };
  await until(
    page,
    ({ log }, { name, t }) => log.some((it) => it.event === "start" && it.name === name && it.t >= t),
    since,
  );
  await stop();
});

test("scrubbing shows the reasons as they were, and they cannot be changed", async () => {
  const { page, stop } = await openEditor("fishing");
  await rewind(page, 6);
  const then = await until(page, ({ view }) => view);
  await page.getByLabel("Speed").selectOption("16");
  await page.keyboard.press("Space");
  await until(page, ({ view }, act) => view.time > 10 && view.watched.act !== act, then.watched.act);

  await page.getByLabel("Moment shown").fill(then.time.toFixed(1));
  const past = await until(page, ({ view }) => view.paused && view.time < 1 && view);
  assert.equal(past.watched.act, then.watched.act);
  await page.getByText("Looking back at 0:00").waitFor();
  await stage(page, "Act").getByText(`${then.watched.act} for 0.`).waitFor();
  assert.ok(await page.getByLabel("Force a plan").isDisabled());

  await button(page, "Back to live").click();
  await until(page, ({ view }) => view.time === view.latest && view.time > 10);
  await stop();
});

test("a belief and a plan are changed in place", async () => {
  const { page, stop } = await openEditor("fishing");
  await rewind(page, 12);
  const start = await until(page, ({ view }) => view);
  await stage(page, "Plan")
    .getByText(/Closed: not behind \(needs self.lead_kg \(now .*\) < -3\)/)
    .waitFor();

  const row = stage(page, "Memory").getByRole("button", { name: /^fish/ }).first();
  await row.click();
  const id = Number((await row.innerText()).match(/\d+/)[0]);
  const size = page.getByLabel("Believed size_kg");
  await size.fill("11");
  // The panel goes on updating round the field.
  const before = await stage(page, "Act").locator(".note").first().innerText();
  for (let tick = 0; tick < 3; tick++) await call(page, "control", { step: true });
  await stage(page, "Act").getByText(before).waitFor({ state: "detached" });
  await until(page, ({ view }, time) => view.time > time + 0.14, start.time);
  await page.keyboard.press("Enter");
  await until(page, ({ view }, id) => view.watched.memory.find((it) => it.id === id).size_kg === 11, id);

  await button(page, "Forget").click();
  await until(page, ({ view }, id) => !view.watched.memory.some((it) => it.id === id), id);
  await button(page, "Make it known").click();
  await until(page, ({ view }, id) => view.watched.memory.some((it) => it.id === id), id);

  await page.getByLabel("Force a plan").selectOption("small_fish");
  await page.getByText("small_fish will start on the next step.").waitFor();
  await page.keyboard.press("ArrowRight");
  await stage(page, "Plan").getByText("small_fish: forced").waitFor();
  await button(page, "Release").click();
  await button(page, "Release").waitFor({ state: "detached" });
  await stop();
});

test("an unknown game is drawn, its agents can be clicked, and its names stay text", async () => {
  const { page, send, stop } = await openPipe();
  const kind = "<img src=x>狼";
  const enemy = { id: 7, kind: "enemy", mind: "dungeon", props: { hp: 9, max_hp: 9, faction: "<b>怪物</b>" } };
  // The enemy is halfway between the others, and so in the middle of the view.
  send({ dt: 0.2, set: [enemy, { id: 8, kind, pos: [-30, 0, -30] }, { id: 9, kind, pos: [30, 0, 30] }] });
  await page.locator("#live .legend").getByText(kind).waitFor();
  assert.equal(await page.getByLabel("Scene").count(), 0);

  await page.getByRole("img", { name: "The game from above" }).click();
  await page.getByRole("heading", { name: "enemy 7" }).waitFor();
  await page.locator("#why").getByText("faction <b>怪物</b>").waitFor();
  await page.getByRole("tooltip").getByText("<b>怪物</b>").waitFor();
  assert.equal(await page.locator("#stage img").count(), 0);
  await stop();
});

test("agents whose ids differ in the last of 64 bits are told apart", async () => {
  const { page, server, send, stop } = await openPipe();
  const [first, second, hero] = ["76561198000000001", "76561198000000002", "76561198000000003"];
  const entity = (id, x, rest) => ({ id, pos: [x, 0, x], props: { hp: 9, max_hp: 9 }, ...rest });
  const enemy = { kind: "enemy", mind: "dungeon" };
  const set = [entity(first, 0, enemy), entity(second, -3, enemy), entity(hero, 3, { kind: "player" })];
  server.stdin.write(`${JSON.stringify({ dt: 0.2, set }).replace(/"(\d{17})"/g, "$1")}\n`);
  await page.locator("#live .legend").getByText("player").waitFor();

  await page.getByRole("img", { name: "The game from above" }).click();
  await page.getByRole("heading", { name: `enemy ${first}` }).waitFor();
  await page.getByLabel("Watched agent").fill(second);
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: `enemy ${second}` }).waitFor();
  send({ dt: 0.2 });
  await page.locator("#why").getByText(`player ${hero}`).first().waitFor();
  await stop();
});

test("a refused save is shown until it is mended, and so is a lost connection", async () => {
  const { page, root, stop } = await openEditor("dungeon");
  await until(page, () => true);
  const file = join(root, "methods/dungeon/plan.lua");
  const good = readFileSync(file, "utf8");
  writeFileSync(file, good.replace("hit_boost =", "hit_bost ="));
  const problem = page.locator("#problems").getByRole("button", { name: /plan\.lua:\d+.*hit_bost/ });
  await problem.click();
  assert.equal(await page.getByRole("tab", { name: "Source" }).getAttribute("aria-selected"), "true");
  writeFileSync(file, good);
  await problem.waitFor({ state: "detached" });

  const lost = page.getByText("Not connected. Trying again");
  await page.evaluate(() => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function () {
      this.close();
    };
    globalThis.mend = () => (WebSocket.prototype.send = send);
  });
  await lost.waitFor();
  await page.evaluate(() => void globalThis.mend());
  await lost.waitFor({ state: "hidden" });
  await page.getByRole("tab", { name: "Why" }).click();
  await page.getByLabel("Watched agent").fill("2");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "enemy 2" }).waitFor();
  await stop();
});

test("a designer goes back, changes a value, and plays on from there", async () => {
  const { page, stop } = await openEditor("fishing");
  const starts = ({ log }) => log.filter((it) => it.stage === "plan" && it.event === "start");
  await rewind(page, 0);
  await call(page, "control", { paused: false, speed: 16 });
  const { epoch } = await until(page, ({ view }) => view.time > 90 && view);
  await page.getByLabel("Moment shown").fill("20");
  await until(page, ({ view }) => view.paused && view.time <= 20);
  const { name } = (await until(page, starts)).find((it) => it.t > 20);

  await page.getByRole("tab", { name: "Methods" }).click();
  await page.getByLabel("Filter values").fill(`${name}.weight`);
  await page.getByLabel(`plan.plans.${name}.weight value`, { exact: true }).fill("0");
  await page.keyboard.press("Enter");
  await page.locator(`.setting.override[data-key="plan.plans.${name}.weight"]`).waitFor();
  await button(page, "Play on from here").click();
  await until(page, ({ view }, epoch) => view.epoch > epoch && view.time > 90, epoch);
  const after = (await until(page, starts)).filter((it) => it.t > 20);
  assert.ok(after.length > 0 && after.every((it) => it.name !== name), JSON.stringify(after));
  await stop();
});

test("a decision is pinned as it was, and as it should have been", async () => {
  const { page, root, stop } = await openEditor("fishing");
  await rewind(page, 6);
  const { plan } = await until(page, ({ view }) => view.watched);
  for (const [name, wanted, told] of [
    ["kept", "", "Tuning will keep to it"],
    ["wished", "gamble", "It fails with the saved files"],
  ]) {
    await button(page, "Pin…").click();
    const form = page.locator("#pin");
    await form.getByLabel("Plan", { exact: true }).selectOption(wanted);
    await form.getByLabel("Why", { exact: true }).fill('It\'s "right" ]]');
    await form.getByLabel("File", { exact: true }).fill(name);
    await button(form, "Pin").click();
    await page.getByText(`Wrote scenarios/${name}.lua. ${told}`).waitFor();
    assert.match(readFileSync(join(root, `scenarios/${name}.lua`), "utf8"), new RegExp(`plan = "${wanted || plan}"`));
  }
  await stop();
});

test("a wrong decision is made right by one change, which what if follows into a stored run, and Undo takes back", async () => {
  const { page, root, stop } = await openEditor("fishing");
  execFileSync(hotwit, ["run", "fishing", "--seconds", "60", "--root", root]);
  await rewind(page, 6);
  const { plan } = await until(page, ({ view }) => view.watched);
  const wanted = plan === "big_fish" ? "small_fish" : "big_fish";
  await button(page, "Pin…").click();
  const form = page.locator("#pin");
  await button(form, "Make it choose that").click();
  await form.getByText("First pick the Plan").waitFor();
  await form.getByLabel("Plan", { exact: true }).selectOption("gamble");
  // Stop is pressed as it appears, since the search may be over before a click from outside arrives.
  await form.getByLabel("Changes").evaluate((findings) => {
    const watcher = new window.MutationObserver(() => (findings.querySelector("button").click(), watcher.disconnect()));
    watcher.observe(findings, { childList: true });
  });
  await button(form, "Make it choose that").click();
  await form.getByText("The search was stopped").waitFor();

  await form.getByLabel("Plan", { exact: true }).selectOption(wanted);
  await button(form, "Make it choose that").click();
  await form.getByText(`so this is for when it took up ${plan}`).waitFor();
  await button(form, "Apply").first().click();
  await form.getByText("Applied, and not saved").waitFor();
  await button(form, "Make it choose that").click();
  await form.getByText("It chooses that already").waitFor();
  await page.keyboard.press("Escape");

  const dialog = page.getByRole("dialog", { name: "What if" });
  await button(page, "What if…").click();
  await dialog.getByText(/^[1-9]\d* of .* differ .*, in this run and 1 stored run/).waitFor();
  await dialog
    .getByRole("button", { name: `is now ${wanted}` })
    .first()
    .click();
  await dialog.getByRole("region", { name: "As it would be" }).locator("strong", { hasText: wanted }).waitFor();
  await dialog.getByText("of this run, by angler 1").waitFor();
  await button(dialog, "Close").click();

  await page.getByRole("tab", { name: "Methods" }).click();
  await page.getByRole("button", { name: "Undo" }).click();
  await button(page, "What if…").click();
  await dialog.getByText(/^0 of .* differ, in this run and 1 stored run/).waitFor();
  await stop();
});
