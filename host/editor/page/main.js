// Puts the page together.

import { h } from "./dom.js";
import { evaluatePanel } from "./evaluate/panel.js";
import { breakpointsMenu } from "./intercept/breakpoints.js";
import { heldCard } from "./intercept/held.js";
import { topBar } from "./shell/bar.js";
import { startFeed } from "./shell/feed.js";
import { problemsBanner } from "./shell/problems.js";
import { showTab, tabColumn } from "./shell/tabs.js";
import { timeline } from "./timeline/panel.js";
import { liveView } from "./view/panel.js";
import { whyPanel } from "./why/panel.js";

const problems = problemsBanner(() => showTab("source"));

document.body.append(
  topBar(breakpointsMenu()),
  h("main", { id: "stage" }, problems, liveView(heldCard()), timeline()),
  tabColumn({
    why: whyPanel(),
    evaluate: evaluatePanel(),
  }),
);
startFeed();
