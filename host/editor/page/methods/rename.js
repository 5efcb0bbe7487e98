// Asks for a node's or a plan's new name.

import { fill, h } from "../dom.js";
import { toast } from "../shell/toast.js";
import { send } from "./store.js";

const dialog = h("dialog", { "aria-label": "Rename" });
document.body.append(dialog);

/**
 * @param {string} map The PATH of the map that it is in.
 * @param {string} from
 */
export function askToRename(map, from) {
  const name = h("input", {
    class: "grow",
    "aria-label": "New name",
    required: true,
    value: from,
    spellcheck: "false",
  });
  async function onsubmit() {
    const { saved } = (await send("rename", { rename: { map, from, to: name.value.trim() } })) ?? {};
    if (saved) toast(`Saved ${saved.join(", ")}`);
  }
  const cancel = h("button", { class: "quiet", type: "button", onclick: () => dialog.close() }, "Cancel");
  fill(
    dialog,
    h("h3", null, `Rename ${from}`),
    h(
      "form",
      { class: "row", method: "dialog", onsubmit },
      name,
      cancel,
      h("button", { class: "primary" }, "Rename and save"),
    ),
    h(
      "p",
      { class: "dim" },
      "It is renamed in the Method files, presets and scenarios. Unsaved changes are saved with it.",
    ),
  );
  dialog.showModal();
  name.select();
}
