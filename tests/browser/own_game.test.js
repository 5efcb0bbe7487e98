// A studio's own game gets all of the editor: the game of docs/your-game.md, just as it is written there, and the village.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { cpSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { test } from "node:test";

import axe from "axe-core";

import { hotwit, openGame } from "./harness.js";

const checkout = join(import.meta.dirname, "../..");
const env = { ...process.env, HOTWIT: hotwit, PATH: `${dirname(hotwit)}${delimiter}${process.env.PATH}` };

function makeArena(root) {
  const guide = readFileSync(join(checkout, "docs/your-game.md"), "utf8");
  const blocks = [...guide.matchAll(/```(?:lua|python)\n([^]*?)```/g)].map(([, text]) => text);
  execFileSync(hotwit, ["new", root, "--empty"]);
  execFileSync(hotwit, ["new-mind", "wolf", "--kind", "aggro", "--root", root]);
  ["games/wolf.lua", "game.py", "methods/wolf/evaluate.lua"].forEach((file, nth) =>
    writeFileSync(join(root, file), blocks[nth]),
  );
}

/** Unattended runs are launched one by one, so there are to be few. */
function launch(root, mind) {
  const file = join(root, `methods/${mind}/evaluate.lua`);
  const text = readFileSync(file, "utf8").replace(/ *(first_runs|runs_per_score) = .*\n/g, "");
  writeFileSync(file, text.replace("return {", "return {\n  first_runs = 8,\n  runs_per_score = 0,"));
  return spawn(hotwit, ["edit", mind, "--no-open"], { cwd: root, env });
}

const openVillage = () =>
  openGame((root) => {
    cpSync(join(checkout, "examples/village"), root, { recursive: true });
    return launch(root, "guard");
  });

async function scoreSaveAndPin({ page, root }, mind) {
  const panel = page.getByRole("tabpanel", { name: "Evaluate" });
  const button = (name) => page.getByRole("button", { name, exact: true });
  await page
    .getByRole("timer")
    .getByText(/0:0[2-9]/)
    .waitFor();
  await button("Pin…").click();
  await page.getByText(/It keeps: at 0:0/).waitFor();
  await button("Pin").click();
  await page.getByText("Tuning will keep to it").waitFor();
  assert.equal(readdirSync(join(root, "scenarios")).filter((file) => file.startsWith(mind)).length, 1);

  await page.getByRole("tab", { name: "Evaluate" }).click();
  assert.equal(await panel.getByLabel("Mind").inputValue(), mind);
  for (const [nth, stars] of ["2", "5"].entries()) {
    if (nth) await button("Next run").click();
    await panel.locator(".ev-run").getByRole("group", { name: "No score" }).waitFor();
    await page
      .getByRole("timer")
      .getByText(/0:0[1-9]/)
      .waitFor();
    await page.keyboard.press(stars);
    await panel
      .getByLabel(`Note on score ${nth + 1}`)
      .and(panel.getByPlaceholder(/ · /))
      .waitFor();
  }
  await panel.getByLabel("Preset's name").fill("fierce");
  await button("Save preset").click();
  await button("fierce").click();
  await page.getByRole("button", { name: "fierce", pressed: true }).waitFor();
  execFileSync(hotwit, ["test", "--root", root, "--preset", "fierce"]);
}

test("the guide's game is launched, scored, pinned, asked what if, and played on", async () => {
  const editor = await openGame((root) => (makeArena(root), launch(root, "wolf")));
  const { page, stop } = editor;
  await scoreSaveAndPin(editor, "wolf");

  await page.getByLabel("Preset", { exact: true }).selectOption("");
  await page.getByRole("button", { name: "none", pressed: true }).waitFor();
  await page.getByLabel("Speed").selectOption("32");
  await page.getByRole("timer").getByText(/1:00/).waitFor();
  await page.getByRole("tab", { name: "Methods" }).click();
  await page.getByLabel("Filter values").fill("give_up_below");
  await page.getByLabel("plan.give_up_below value").fill("0.95");
  await page.getByRole("button", { name: "What if…" }).click();
  await page
    .getByRole("region", { name: "As it would be" })
    .getByText(/aggro .* is below `give_up_below`, 0.95/)
    .waitFor();
  await page.getByRole("region", { name: "As it was" }).getByText(/^walk/).waitFor();
  await page.getByRole("button", { name: "Go to just before it" }).click();
  await page.getByRole("button", { name: "Back to live" }).waitFor();
  await page.getByRole("button", { name: "Play on from here" }).click();
  await page.getByRole("tab", { name: "Why" }).click();
  await page.getByRole("button", { name: "Live", exact: true }).waitFor();
  await page.getByText(/^Because /).waitFor();
  await stop();
});

test("the guide's game, when it starts the editor itself, is scored and pinned long before it ends", async () => {
  const start = (root) => (makeArena(root), spawn("python3", ["game.py", "--live"], { cwd: root, env }));
  const { page, stop } = await openGame(start);
  await page.getByLabel("Watched agent").fill("1");
  await page.keyboard.press("Enter");
  await page.getByRole("region", { name: "Plan" }).waitFor();
  await page.keyboard.press("4");
  await page.getByLabel("Note on score 1").waitFor();
  await page.getByText("and for the whole run once it ends").waitFor();
  await page.getByRole("button", { name: "Pin…" }).click();
  await page.getByRole("button", { name: "Pin", exact: true }).click();
  await page.getByText("Tuning will keep to it").waitFor();
  await page.getByRole("button", { name: "Pause" }).click({ force: true });
  await page.getByText("keeps its own clock").waitFor();
  await stop();
});

test("so is the village, on a page that fits 1024 px and can be read", async () => {
  const editor = await openVillage();
  const { page, stop } = editor;
  await page.setViewportSize({ width: 1024, height: 768 });
  await scoreSaveAndPin(editor, "guard");

  await page.getByRole("button", { name: "Pause" }).click();
  await page.evaluate(axe.source);
  for (const name of ["Why", "Graph", "Methods", "Source", "Evaluate", "Profile"]) {
    await page.getByRole("tab", { name }).click();
    await page.getByRole("tabpanel", { name }).locator("button, p").first().waitFor();
    const { violations } = await page.evaluate(() => window.axe.run({ runOnly: ["color-contrast"] }));
    assert.deepEqual(
      violations.flatMap(({ nodes }) => nodes.map(({ html }) => html)),
      [],
      name,
    );
    const boxes = page.locator("#bar, #timeline, #side, #side > :not([hidden])");
    assert.deepEqual(
      await boxes.evaluateAll((all) => all.filter((it) => it.scrollWidth > it.clientWidth).map(({ id }) => id)),
      [],
      name,
    );
  }
  await stop();
});

test("a state is given a transition, keeps its least time when wrapped, and is said to lose them when moved", async () => {
  const { page, root, stop } = await openVillage();
  const graph = page.getByRole("tabpanel", { name: "Graph" });
  const label = (name) => graph.getByLabel(name, { exact: true });
  const select = (name) => graph.getByRole("treeitem", { name, exact: true }).first().locator(".name").click();
  await page.getByRole("button", { name: "Pause" }).click();

  await select("root");
  await label("Add to plan.nodes.root.transitions").click();
  await label("Name").fill("tired");
  await label("to").selectOption("search");
  await graph.locator(".adder").getByRole("button", { name: "Add" }).click();
  await graph.locator(".adder").waitFor({ state: "detached" });

  await select("investigate");
  await page.keyboard.press("w");
  await page.getByRole("dialog").getByLabel("Search").fill("sequence");
  await page.getByRole("dialog").getByLabel("Name").fill("wrapper");
  await page.keyboard.press("Enter");
  await graph.getByRole("treeitem", { name: "wrapper", exact: true, selected: true }).waitFor();
  await page.keyboard.press("Control+s");
  const read = () => readFileSync(join(root, "methods/guard/plan.lua"), "utf8");
  while (!read().includes("wrapper")) await page.evaluate(() => new Promise(window.requestAnimationFrame));
  assert.match(read(), /tired = \{[^}]*to = "search"/);
  assert.match(read(), /wrapper = \{[^}]*least_s = 3/);
  assert.equal(read().match(/least_s = 3/g).length, 1);

  await select("search");
  await page.keyboard.press("Alt+ArrowRight");
  await page.getByText(/search is no longer a state of root, so it has lost .*tired/).waitFor();
  await stop();
});
