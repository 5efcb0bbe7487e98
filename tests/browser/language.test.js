// Groups of conditions and comparisons with an input, in the forms and in the reasons.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { openEditor } from "./harness.js";

const PLAN = "methods/firefight/plan.lua";
const WHEN = "plan.nodes.patch_up.when";

test("a group and a comparison with an input are explained, drawn, made and saved", async () => {
  const { page, root, stop } = await openEditor("firefight");
  const read = () => readFileSync(join(root, PLAN), "utf8");
  const label = (name) => page.getByLabel(name, { exact: true });
  const weary = `weary = { any = {
    hurt = { input = "self.health", below = { input = "params.accuracy", times = 0.5 } },
    late = { input = "time_s", above = 9000 },
  } }`;
  writeFileSync(join(root, PLAN), read().replace('hurt = { input = "self.health", below = 0.3 }', weary));

  const graph = page.getByRole("tabpanel", { name: "Graph" });
  const node = graph.getByRole("treeitem", { name: "patch_up", exact: true }).first();
  await graph.getByRole("button", { name: "All", exact: true }).click();
  await node.getByText("condition: not weary").waitFor();
  await page.getByRole("button", { name: "Pause" }).click();
  await node.locator(".name").click();
  await graph
    .getByText(/needs self.health \(now [\d.]+\) < params.accuracy × 0.5 or time_s \(now [\d.]+\) > 9000/)
    .waitFor();

  const open = (path) => graph.getByRole("button", { name: `${WHEN}.${path}`, exact: true }).click();
  await open("weary");
  await open("weary.any.hurt");
  await label(`${WHEN}.weary.any.hurt.below.times value`).fill("0.25");
  await page.keyboard.press("Enter");
  await open("weary.any.late");
  await label(`${WHEN}.weary.any.late.above value`).hover();
  await label(`Use an input for ${WHEN}.weary.any.late.above`).click();
  await label(`${WHEN}.weary.any.late.above.input`).selectOption("params.vitality");
  await label(`Defaults of ${WHEN}.weary`).click();
  await label(`Set ${WHEN}.weary.none`).click();
  await label(`${WHEN}.weary.none.first`).waitFor();

  await page.keyboard.press("Control+s");
  await page.getByRole("tab", { name: "Methods" }).click();
  await page.getByRole("button", { name: "No changes", exact: true }).waitFor();
  for (const saved of ["times = 0.25", 'above = { input = "params.vitality" }', "none = {"]) {
    assert.ok(read().includes(saved), saved);
  }
  await stop();
});
