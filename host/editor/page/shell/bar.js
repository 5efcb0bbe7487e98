// The top bar: which game is played, how fast, and whether the game is there.

/** @import { Setup, View } from "../state.js" */

import { h } from "../dom.js";
import { link } from "../link.js";
import { on, state } from "../state.js";
import { field, iconButton, menu } from "./controls.js";
import { wish } from "./feed.js";
import { onKey } from "./keys.js";
import { patch } from "./patch.js";
import { control, playOrPause, restart, step, unlessLaunched } from "./transport.js";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 100];
const WHOLE = { type: "number", step: 1 };

/**
 * @param {HTMLElement} extra What goes at the right.
 * @returns {HTMLElement}
 */
export function topBar(extra) {
  const controls = h("div", { class: "row grow" });
  const connection = h("span", { class: "connection dim", role: "status" }, "Connecting");
  link.addEventListener("open", () =>
    Object.assign(connection, { className: "connection good", textContent: "Connected" }),
  );
  link.addEventListener("close", () =>
    Object.assign(connection, { className: "connection bad", textContent: "Not connected" }),
  );
  on("view", () => {
    const { view, project } = state;
    const first = view?.setup ? match(view.setup) : h("span", { class: "root dim clip" }, project?.root);
    patch(controls, first, view && transport(view));
  });
  onKey(" ", playOrPause);
  const brand = h("span", { class: "brand" }, h("img", { src: "icon.svg", alt: "" }), "hotwit");
  return h("header", { id: "bar", class: "row" }, brand, controls, extra, connection);
}

/** @param {Partial<Setup>} change */
function vary(change) {
  restart({ ...state.view?.setup, ...change });
}

/** @param {Setup} setup */
function match({ game, scene, seed, agents, presets }) {
  const launchable = state.project?.launchable ?? [];
  const scenes = launchable.find(({ name }) => name === game)?.scenes ?? [];
  const preset = presets.join(" + ");
  const offered = new Set([...(state.project?.minds[game]?.presets ?? []), preset].filter(Boolean));
  /** @type {(name: string, control: HTMLElement) => HTMLElement} */
  const labelled = (name, control) => h("label", { "data-key": name }, name, control);
  const games = launchable.map(({ name }) => name);
  /** @param {string} name */
  const choosePreset = (name) => vary({ presets: name ? [name] : [], values: {} });
  /** @param {string} text */
  const chooseAgents = (text) => vary({ agents: text ? Number(text) : null });
  return h(
    "div",
    { class: "match row" },
    labelled(
      "Game",
      menu("Game", games, game, (name) => restart({ game: name, seed: state.view?.setup?.seed })),
    ),
    scenes.length > 0 &&
      labelled(
        "Scene",
        menu("Scene", scenes, scene, (name) => vary({ scene: name })),
      ),
    labelled("Preset", menu("Preset", [["", "none"], ...offered], preset, choosePreset)),
    labelled(
      "Seed",
      field("Seed", seed, (text) => vary({ seed: Number(text) }), { ...WHOLE, min: 0 }),
    ),
    scenes.length > 0 &&
      labelled("Agents", field("Agents", agents ?? "", chooseAgents, { ...WHOLE, min: 1, placeholder: "auto" })),
  );
}

/** @param {View} view */
function transport({ paused, over, speed }) {
  const isPlaying = !paused && !over && wish.at === undefined;
  const speeds = [...new Set([...SPEEDS, speed])].sort((a, b) => a - b);
  return h(
    "div",
    { class: "transport row" },
    iconButton("restart", "Restart", "Restart the run", () => vary({}), unlessLaunched()),
    iconButton("back", "Step back", "Look back one moment (←)", () => step(-1)),
    isPlaying
      ? iconButton("pause", "Pause", "Pause (Space)", playOrPause, unlessLaunched())
      : iconButton("play", "Play", over ? "Play again (Space)" : "Play (Space)", playOrPause, unlessLaunched()),
    iconButton("step", "Step", "Step (→)", () => step(1), wish.at === undefined ? unlessLaunched() : {}),
    menu(
      "Speed",
      speeds.map((it) => [String(it), `${it}×`]),
      String(speed),
      (it) => control({ speed: Number(it) }),
      unlessLaunched(),
    ),
  );
}
