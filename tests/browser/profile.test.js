// The profile of a game that is playing.

import assert from "node:assert/strict";
import { test } from "node:test";

import { openEditor } from "./harness.js";

test("the profile shares a mind's time among its modules, Methods and lines", async () => {
  const { page, stop } = await openEditor("firefight");
  await page.getByRole("tab", { name: "Profile" }).click();
  const mind = page.getByRole("region", { name: "Mind firefight" });
  await mind.getByText("planner", { exact: true }).waitFor();
  assert.deepEqual(await mind.locator("h3").allTextContents(), ["By module", "By Method", "By line of script"]);
  assert.match(await mind.locator(".cost").last().textContent(), /^scripts\/.*\.lua:\d+/);
  await stop();
});
