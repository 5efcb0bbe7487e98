// CodeMirror, as the Source tab uses it. It is in a shadow root, where the page's content policy allows it its styles.

/** @import { Problem } from "../link.js" */

import { h } from "../dom.js";
import * as cm from "../vendor/codemirror.js";
import { completionsFor } from "./completion.js";

const colours = cm.HighlightStyle.define([
  { tag: cm.tags.comment, color: "var(--dim)" },
  { tag: cm.tags.string, color: "#9fd7a8" },
  { tag: [cm.tags.number, cm.tags.atom, cm.tags.bool], color: "var(--warn)" },
  { tag: cm.tags.keyword, color: "#c8a2ff" },
]);

const theme = cm.EditorView.theme(
  {
    "&": { height: "100%" },
    ".cm-scroller": { font: "11.5px/18px var(--mono)" },
    ".cm-gutters": { color: "var(--dim)", background: "var(--bg)", border: "0" },
    "&.cm-editor .cm-activeLine": { background: "#ffffff08" },
    ".cm-chunkButtons button": { color: "var(--bg)", background: "var(--accent)", font: "inherit" },
  },
  { dark: true },
);

const merging = new cm.Compartment();

/** @param {() => void} onchange Of the text, or of what clashes in it. */
export function sheet(onchange) {
  const element = h("div", { class: "sheet" });
  const root = element.attachShadow({ mode: "open" });
  const view = new cm.EditorView({ parent: root, root });
  /** @type {WeakMap<object, cm.EditorState>} */
  const states = new WeakMap();
  let [shown, painted] = [{}, ""];

  /** @type {(file: string, doc: string) => cm.EditorState} */
  const stateFor = (file, doc) =>
    cm.EditorState.create({
      doc,
      extensions: [
        [cm.lineNumbers(), cm.lintGutter(), cm.history(), cm.drawSelection(), cm.highlightActiveLine()],
        [cm.bracketMatching(), cm.indentOnInput(), cm.syntaxHighlighting(colours), theme, merging.of([])],
        /\.(lua|json)$/.test(file) ? cm.StreamLanguage.define(file.endsWith(".lua") ? cm.lua : cm.json) : [],
        cm.autocompletion({ override: [completionsFor(file)] }),
        cm.keymap.of([...cm.defaultKeymap, ...cm.historyKeymap, ...cm.searchKeymap]),
        cm.EditorView.contentAttributes.of({ "aria-label": "Text of the file" }),
        cm.EditorView.updateListener.of(({ transactions }) => transactions.length > 0 && onchange()),
      ],
    });

  return {
    element,
    draft: () => shown,
    text: () => view.state.doc.toString(),
    /** How many clashes with the disk's text have yet to be settled. */
    clashes: () => cm.getChunks(view.state)?.chunks.length ?? 0,

    /**
     * Shows a draft, with its own history of changes.
     * @param {string} file
     * @param {{ text: string }} draft
     */
    show(file, draft) {
      if (draft !== shown) {
        states.set(shown, view.state);
        [shown, painted] = [draft, ""];
        view.setState(states.get(draft) ?? stateFor(file, draft.text));
      }
      const changes = draft.text === this.text() ? [] : cm.diff(this.text(), draft.text);
      const spliced = changes.map((it) => ({ from: it.fromA, to: it.toA, insert: draft.text.slice(it.fromB, it.toB) }));
      // These came from the disk. Undo is for what was typed here, and would else take back someone else's work.
      if (spliced.length) view.dispatch({ changes: spliced, annotations: cm.Transaction.addToHistory.of(false) });
    },

    /** @param {string | undefined} theirs The same text, but with the disk's lines wherever the two clash. */
    setAgainst(theirs) {
      /** @type {(type: string, onclick: (event: MouseEvent) => void) => HTMLElement} */
      const mergeControls = (type, onclick) =>
        h("button", { onclick }, type === "accept" ? "Keep mine" : "Take the disk's");
      view.dispatch({ effects: merging.reconfigure([]) });
      if (theirs === undefined) return;
      view.dispatch({ effects: merging.reconfigure(cm.unifiedMergeView({ original: theirs, mergeControls })) });
      const from = cm.getChunks(view.state)?.chunks[0]?.fromB ?? 0;
      view.dispatch({ effects: cm.EditorView.scrollIntoView(from, { y: "center" }) });
    },

    /** @param {Problem[]} problems */
    paint(problems) {
      if (painted === (painted = JSON.stringify(problems))) return;
      const { doc } = view.state;
      const diagnostics = problems.map(({ line, message }) => {
        const { from, to } = doc.line(Math.min(Math.max(1, line ?? 1), doc.lines));
        return { from, to, message, severity: /** @type {const} */ ("error") };
      });
      view.dispatch(cm.setDiagnostics(view.state, diagnostics));
    },

    /** @param {number} line */
    reveal(line) {
      const { from } = view.state.doc.line(Math.min(Math.max(1, line), view.state.doc.lines));
      view.dispatch({ selection: { anchor: from }, effects: cm.EditorView.scrollIntoView(from, { y: "center" }) });
      view.focus();
    },
  };
}
