// The guard game in the editor, and its live table.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { openEditor } from "./harness.js";

test("the table shows what is on, its timers, what holds a unit back, and a saved edit", async () => {
  const { page, root, stop } = await openEditor("guard");
  const unit = (id) => page.getByRole("region", { name: `Unit ${id}` });
  await page.getByRole("tab", { name: "Rules", selected: true }).waitFor();
  await unit(8001).locator(".timer").waitFor();
  await unit(8002).getByText("fired at").waitFor();
  assert.equal(await unit(8008).locator(".unmet").textContent(), "out of combat");
  assert.match(await unit(8004).getAttribute("class"), /\boff\b/);

  await unit(8005).getByRole("button", { name: "Fire" }).click();
  await page.locator('.unit.on[data-key="8006"]').waitFor();

  const table = join(root, "methods/guard/rules.csv");
  writeFileSync(table, readFileSync(table, "utf8").replace("Plain attack", "<b>普通攻击</b>"));
  await unit(8002).getByText("<b>普通攻击</b>").waitFor();
  await stop();
});
