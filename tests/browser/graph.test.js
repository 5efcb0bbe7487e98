// The firefight game in the editor, and its Graph tab.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { openEditor } from "./harness.js";

async function openGraph() {
  const editor = await openEditor("firefight");
  const graph = editor.page.getByRole("tabpanel", { name: "Graph" });
  const node = (name) => graph.getByRole("treeitem", { name, exact: true }).first();
  const select = (name) => node(name).locator(".name").click();
  const running = (name) => graph.locator(`.running[aria-label="${name}"]`).waitFor();
  await running("root");
  return { ...editor, graph, node, select, running };
}

test("the graph shows what runs and why the rest does not, and takes parameters, roots and breakpoints", async () => {
  const { page, graph, node, select, running, stop } = await openGraph();
  await running("idle");
  await page.getByRole("button", { name: "Pause" }).click();
  await node("combat").getByText("tag: not in_combat").waitFor();
  await page.getByRole("listitem", { name: "Squad red" }).waitFor();
  await graph.getByRole("button", { name: "All", exact: true }).click();
  await node("patch_up").getByText("condition: not hurt").waitFor();
  await node("panic").getByText("leader_died").waitFor();
  await node("lend_a_hand").getByText("as back").waitFor();

  await graph.getByLabel("Parameter pace").fill("1.25");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Play", exact: true }).click();
  await graph.getByRole("button", { name: "Unset pace" }).click();
  await graph.getByRole("button", { name: "Unset pace" }).waitFor({ state: "detached" });

  await select("cower");
  await graph.getByRole("button", { name: "Set as root" }).click();
  await graph.locator('.running[aria-label="cower"][aria-level="1"]').waitFor();
  await node("root").getByRole("button", { name: "Break on the node root" }).click();
  await graph.getByRole("button", { name: "Restore the root" }).click();
  const card = page.getByRole("region", { name: "Held by a breakpoint" });
  await card.getByText("About to start the node root").waitFor();
  await node("root").getByText("about to start").waitFor();
  await card.getByRole("button", { name: "Clear breakpoints and go on" }).click();
  await running("root");

  await page.getByRole("tab", { name: "Why" }).click();
  await page.getByRole("region", { name: "Plan" }).getByText("root ›").first().waitFor();
  await stop();
});

test("a node's values are edited, its children reordered, and both saved to the file", async () => {
  const { page, root, graph, node, select, stop } = await openGraph();
  const before = (first, second) =>
    graph.locator(`[aria-label="${first}"][aria-level="2"] ~ [aria-label="${second}"][aria-level="2"]`).waitFor();
  await page.getByRole("button", { name: "Pause" }).click();
  await graph.getByRole("button", { name: "All", exact: true }).click();

  await select("cower");
  await graph.getByLabel("plan.nodes.cower.wait_s value").fill("4.5");
  await page.keyboard.press("Enter");
  await node("cower").getByText("wait 4.5 s").waitFor();

  await select("hunt");
  await graph.getByRole("button", { name: "Move up" }).click();
  await before("hunt", "combat");
  await node("zone_effect").dragTo(node("kit_out"), { targetPosition: { x: 150, y: 2 } });
  await before("zone_effect", "kit_out");

  await graph.getByRole("button", { name: "Save", exact: true }).click();
  await page.getByText("Saved methods/firefight/plan.lua").waitFor();
  const text = readFileSync(join(root, "methods/firefight/plan.lua"), "utf8");
  assert.match(text, /cower = \{ wait_s = 4\.5 \}/);
  assert.match(text, /"zone_effect",\s+"kit_out",[^}]*"hunt",\s+"combat"/);

  await page.getByRole("tab", { name: "Methods" }).click();
  await page.getByLabel("Filter values").fill("cower wait_s");
  const methods = page.getByRole("tabpanel", { name: "Methods" });
  assert.equal(await methods.getByLabel("plan.nodes.cower.wait_s value").inputValue(), "4.5");
  await stop();
});

test("a graph is built with the palette and the keys", async () => {
  const { page, root, graph, node, select, stop } = await openGraph();
  const selected = (name) => graph.getByRole("treeitem", { name, exact: true, selected: true }).waitFor();
  const label = (name) => graph.getByLabel(name, { exact: true });
  async function pick(key, words, name = "") {
    await page.keyboard.press(key);
    await page.getByRole("dialog").getByLabel("Search").fill(words);
    if (name) await page.getByRole("dialog").getByLabel("Name").fill(name);
    await page.keyboard.press("Enter");
  }
  await page.getByRole("button", { name: "Pause" }).click();

  await select("root");
  // The keys work once the mind's Methods have come.
  await graph.getByLabel("Turn it into another sort").waitFor();
  await pick("a", "move_to", "stroll");
  await selected("stroll");
  await pick("w", "sequence", "errand");
  await selected("errand");
  await pick("a", "pause task", "dawdle");
  await selected("dawdle");
  await label("plan.nodes.dawdle.task").selectOption("succeed");
  await node("dawdle").getByText("task succeed").waitFor();
  await label("Turn it into another sort").click();
  await page.getByRole("option", { name: /^wait type/ }).dblclick();
  await node("dawdle").getByText("wait 1 s").waitFor();

  await label("Defaults of plan.nodes.dawdle").click();
  await label("Add to plan.nodes.dawdle.when").click();
  await label("Name").fill("hale");
  await label("input")
    .locator("option", { hasText: /^self\.health = \d/ })
    .waitFor({ state: "attached" });
  await label("input").selectOption("self.health");
  await graph.locator(".adder").getByRole("button", { name: "Add" }).click();
  await label("Test plan.nodes.dawdle.when.hale.above").selectOption("at_least");
  await label("Test plan.nodes.dawdle.when.hale.at_least").waitFor();

  await select("dawdle");
  await page.keyboard.press("d");
  await select("dawdle_2");
  await page.keyboard.press("Alt+ArrowLeft");
  await graph.locator('[aria-label="dawdle_2"][aria-level="2"]').waitFor();
  await select("stroll");
  await page.keyboard.press("Delete");
  await node("stroll").waitFor({ state: "detached" });
  await select("errand");
  await page.keyboard.press("F2");
  await page.keyboard.type("chore\n");
  await node("chore").waitFor();

  const text = readFileSync(join(root, "methods/firefight/plan.lua"), "utf8");
  assert.match(text, /chore = \{ type = "sequence", children = "dawdle" \}/);
  assert.match(text, /dawdle_2 = \{ wait_s = 1, when = \{ hale = \{ input = "self.health", at_least = 0 \} \} \}/);
  assert.match(text, /"chore",\s+"dawdle_2"/);
  assert.doesNotMatch(text, /stroll|errand/);
  await stop();
});

test("every sort of node that the game can have comes from the palette in one edit", async () => {
  const { page, graph, select, stop } = await openGraph();
  await page.getByRole("button", { name: "Pause" }).click();
  await select("root");
  // The keys work once the mind's Methods have come.
  await graph.getByLabel("Turn it into another sort").waitFor();
  await page.keyboard.press("a");
  const count = await page.getByRole("dialog").getByRole("option").count();
  await page.keyboard.press("Escape");
  const refused = [];
  for (let nth = 0; nth < count; nth++) {
    await select("root");
    await page.keyboard.press("a");
    await page.getByRole("dialog").getByLabel("Name").fill(`made_${nth}`);
    const option = page.getByRole("dialog").getByRole("option").nth(nth);
    const sort = await option.innerText();
    await option.dblclick();
    const refusal = graph.locator(".refusal");
    await graph
      .getByRole("treeitem", { name: `made_${nth}`, selected: true })
      .or(refusal)
      .first()
      .waitFor();
    if (await refusal.count()) refused.push(`${sort}: ${await refusal.innerText()}`);
    await graph.getByRole("button", { name: (await refusal.count()) ? "Dismiss" : "Revert all" }).click();
    await graph
      .getByRole("treeitem", { name: `made_${nth}` })
      .first()
      .waitFor({ state: "detached" });
  }
  assert.deepEqual(refused, []);
  assert.ok(count > 30);
  await stop();
});

test("a forced node says so, and is released", async () => {
  const { page, stop } = await openGraph();
  await page.getByRole("tab", { name: "Why" }).click();
  const plan = page.getByRole("region", { name: "Plan" });
  await plan.getByLabel("Force a node").selectOption("cower");
  await plan.getByText("forced", { exact: true }).waitFor();
  await page.getByRole("button", { name: "Pause" }).click();
  await plan.getByRole("button", { name: "Release" }).click();
  await page.getByRole("button", { name: "Step", exact: true }).click();
  await plan.getByText("forced", { exact: true }).waitFor({ state: "detached" });
  await stop();
});
