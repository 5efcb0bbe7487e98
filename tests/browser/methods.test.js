// One designer's sitting with the Methods and Source tabs. Each step leaves nothing unsaved for the next.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { openEditor } from "./harness.js";

const PLAN = "methods/fishing/plan.lua";
const WEIGHT = "plan.plans.big_fish.weight";

test("a designer edits a mind", async (t) => {
  const { page, root, stop } = await openEditor("fishing");
  const read = (file) => readFileSync(join(root, file), "utf8");
  const type = (file, old, text) => writeFileSync(join(root, file), read(file).replace(old, text));
  const label = (name) => page.getByLabel(name, { exact: true });
  const button = (name) => page.getByRole("button", { name, exact: true });
  const tab = (name) => page.getByRole("tab", { name }).click();
  const shows = (path, value, layer) =>
    page.locator(`.setting.${layer}[data-key="${path}"] .box[value="${value}"]`).waitFor();
  const call = (name, args) => page.evaluate(async (it) => (await import("/link.js")).call(...it), [name, args]);

  async function enter(path, value) {
    await label(`${path} value`).fill(String(value));
    await page.keyboard.press("Enter");
    await shows(path, value, "override");
  }

  async function save() {
    await page.keyboard.press("Control+s");
    await button("No changes").waitFor();
  }

  async function drag(name, toShare) {
    const { x, y, width, height } = await label(name).boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width * toShare, y + height / 2, { steps: 8 });
    await page.mouse.up();
  }

  async function firstPlanOfANewMatch() {
    await call("restart", { game: "fishing", seed: 1 });
    for (;;) {
      const { log } = await call("view", {});
      const start = log.find(({ stage, event }) => stage === "plan" && event === "start");
      if (start) return start.name;
    }
  }

  await tab("Methods");
  const original = read(PLAN);

  await t.test("a slider changes behaviour at once, and the file on saving; undo goes back past the save", async () => {
    assert.equal(await firstPlanOfANewMatch(), "big_fish");
    await drag(WEIGHT, 0);
    await shows(WEIGHT, 0.2, "override");
    assert.equal(await firstPlanOfANewMatch(), "small_fish");
    assert.equal(read(PLAN), original);
    await save();
    assert.equal(read(PLAN), original.replace("weight = 1.2", "weight = 0.2"));
    await shows(WEIGHT, 0.2, "method");

    await page.keyboard.press("Control+z");
    await shows(WEIGHT, 1.2, "override");
    assert.ok(await button("Undo").isDisabled(), "the whole drag was one step");
    await page.keyboard.press("Control+Shift+z");
    await shows(WEIGHT, 0.2, "method");
    await button("Undo").click();
    await shows(WEIGHT, 1.2, "override");
    await save();
    assert.equal(read(PLAN), original);
  });

  await t.test("an outside edit appears, and one to an unsaved value is asked about", async () => {
    await enter("plan.noise", 0.4);
    type(PLAN, "switch_margin = 0.2", "switch_margin = 0.3");
    await shows("plan.switch_margin", 0.3, "method");
    type(PLAN, "noise = 0.05", "noise = 0.1");
    await button("Take the file's: 0.1").waitFor();
    await page.keyboard.press("Control+s");
    await page.getByText("Nothing was saved").waitFor();
    assert.match(read(PLAN), /noise = 0.1,/);
    await button("Keep mine: 0.4").click();
    await save();
    assert.match(read(PLAN), /switch_margin = 0.3,\n {2}noise = 0.4,/);
  });

  await t.test("a consideration is added, and a plan removed with all that names it", async () => {
    await button("Add to plan.plans.big_fish.consider").click();
    await label("Name").fill("领先");
    await label("input").selectOption("self.lead_kg");
    await button("Add").click();
    await button("Defaults of plan.plans.big_fish.consider.领先").click();
    await label("plan.plans.big_fish.consider.领先.curve").selectOption("step");
    await label("Curve of plan.plans.big_fish.consider.领先").locator('polyline[points*="49,100.0 50,0.0"]').waitFor();
    await button("Remove plan.plans.gamble").click();
    await button("plan.plans.gamble").waitFor({ state: "detached" });
    await save();
    assert.match(read(PLAN), /\n {8}\["领先"\] = { input = "self.lead_kg", curve = "step" },\n/);
    assert.doesNotMatch(read(PLAN) + read("methods/fishing/evaluate.lua"), /gamble|Well behind/);
  });

  await t.test("a dial and a blend move several values, which can become a preset", async () => {
    await drag("boldness dial", 1);
    await shows(WEIGHT, 2.2, "override");
    await button("Undo").click();
    await shows(WEIGHT, 1.2, "method");
    assert.equal(await label("boldness dial").inputValue(), "0");

    await label("Blend from").selectOption("novice");
    await label("Blend to").selectOption("expert");
    await label("Blend").fill("25");
    await shows("plan.noise", 0.15, "override");
    await button("As preset…").click();
    await label("New preset's name").pressSequentially("middling\n");
    await page.getByText("Saved presets/fishing/middling.json").waitFor();
    assert.equal(JSON.parse(read("presets/fishing/middling.json")).values["observe.delay_s"], 0.75);
    await button("No changes").waitFor();

    await enter("plan.noise", 0.3);
    await button("As preset…").click();
    await label("New preset's name").fill("middling");
    await page.keyboard.press("Control+s");
    await button("Overwrite").click();
    await button("No changes").waitFor();
    assert.deepEqual(JSON.parse(read("presets/fishing/middling.json")).values, { "plan.noise": 0.3 });
    assert.match(read(PLAN), /noise = 0.4,/);
  });

  await t.test(
    "a number that is still being typed is saved, and changes to another mind are not forgotten",
    async () => {
      await call("restart", { game: "fishing" });
      await shows("plan.noise", 0.4, "method");
      await label("plan.noise value").fill("0.25");
      await button("Save").click();
      await shows("plan.noise", 0.25, "method");
      await enter("plan.noise", 0.5);
      await call("restart", { game: "dungeon" });
      await button("1 unsaved in fishing").click();
      await button("Revert all").click();
      await call("restart", { game: "fishing" });
    },
  );

  await t.test("a copy of a plan learns and is tuned by itself", async () => {
    await button("Add to plan.plans").click();
    await label("Name").fill("twin");
    await label("Start as").selectOption("copy of big_fish");
    await button("Add").click();
    await button("plan.plans.twin").waitFor();
    await save();
    assert.match(read(PLAN), /"plan\.plans\.twin\./);
    assert.doesNotMatch(read(PLAN).split("twin = ")[1], /plans\.big_fish/);
  });

  await t.test("a value says when a preset will hide it", async () => {
    await call("restart", { game: "fishing", presets: ["trophy_hunter"] });
    await shows(WEIGHT, 2.2, "preset");
    await enter(WEIGHT, 1.2);
    await page.getByText("Once saved, the preset trophy_hunter hides this with 2.2").waitFor();
    await button(`Revert ${WEIGHT}`).click();
    await shows(WEIGHT, 2.2, "preset");
  });

  await t.test("a broken file shows its error at its line, and is mended in the page", async () => {
    const good = `\ufeff${read(PLAN).replaceAll("\n", "\r\n")}`;
    writeFileSync(join(root, PLAN), good.replace("noise", "nose"));
    await tab("Source");
    const line = good.split("\n").findIndex((text) => text.includes("noise")) + 1;
    // The fault may come before the text that has it.
    await page.locator(".cm-line", { hasText: "nose = " }).waitFor();
    await page.locator(".cm-lint-marker-error").waitFor();
    await page.locator("#source .faults").getByText(`line ${line} unknown field \`nose\``).click();
    await page.locator(".cm-focused .cm-activeLine", { hasText: "nose = " }).waitFor();
    await page.keyboard.press("Home");
    for (let left = "nose = ".length; left > 0; left--) await page.keyboard.press("Delete");
    await page.keyboard.type("noi");
    // A list that is being made again takes no click.
    const list = page.locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)");
    await list.locator(".cm-completionMatchedText", { hasText: /^noi$/ }).first().waitFor();
    await list.getByRole("option", { name: /^noise/ }).click();
    await page.locator(".cm-activeLine", { hasText: "noise = " }).waitFor();
    await page.keyboard.press("Control+s");
    await page.locator("#problems .notice.bad:visible").waitFor({ state: "detached" });
    assert.equal(read(PLAN), good);
  });

  async function typeAtTheTop(text) {
    await label("Text of the file").press("Control+Home");
    await page.keyboard.insertText(text);
  }

  await t.test("typed text and an outside edit are merged, and a clash is settled line by line", async () => {
    await typeAtTheTop("-- Mine.\n");
    type(PLAN, "-- Slow and chancy", "-- Theirs");
    await page.getByText("is merged with yours").waitFor();
    // Undo takes back what was typed, and leaves what came from the disk.
    await page.keyboard.press("Control+z");
    await page.locator(".cm-line", { hasText: "-- Mine." }).waitFor({ state: "detached" });
    await page.keyboard.press("Control+y");
    await page.keyboard.press("Control+s");
    await page.getByText(`Saved ${PLAN}`).waitFor();
    while (!read(PLAN).includes("Mine")) await call("view", {});
    assert.match(read(PLAN), /^\ufeff-- Mine.\r\n[^]*-- Theirs/);

    await typeAtTheTop("-- Here. ");
    writeFileSync(join(root, PLAN), read(PLAN).replace("-- Mine.", "-- There.").replace("-- Theirs", "-- Both"));
    await button("Keep mine").waitFor();
    await page.keyboard.press("Control+s");
    await page.getByText("Not saved").waitFor();
    await button("Keep mine").click();
    await page.locator("#source .conflict").waitFor({ state: "detached" });
    await page.locator("#source").getByRole("button", { name: "Save" }).click();
    while (!read(PLAN).includes("Here")) await call("view", {});
    assert.match(read(PLAN), /^\ufeff-- Here. -- Mine.\r\n[^]*-- Both/);
  });

  await t.test("a stock script is shown, and is ejected when it is edited", async () => {
    const file = "scripts/retriever.lua";
    await label("File").selectOption(file);
    await page.locator("#source .chip", { hasText: "built in" }).waitFor();
    const { text: stock } = await call("methods.read", { file });
    await typeAtTheTop("-- Ours.\n");
    await page.keyboard.press("Control+s");
    await page.getByText(`Ejected and saved ${file}`).waitFor();
    assert.deepEqual([read(file), read(`${file}.base`)], [`-- Ours.\n${stock}`, stock]);
  });

  await t.test("only the project's own files can be read or written", async () => {
    writeFileSync(join(root, "notes.lua"), "return {}");
    for (const file of ["notes.lua", "methods/../notes.lua", join(root, "notes.lua")]) {
      await assert.rejects(call("methods.read", { file }), /not one of this project's files/);
      await assert.rejects(call("methods.write", { file, text: "", opened: "return {}" }), /not one of/);
    }
  });

  await stop();
});
