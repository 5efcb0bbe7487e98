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
  await page.getByRole("button", { name: "Play" }).click();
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
  await node("zone_effect").dragTo(node("kit_out"));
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
