// Puts the page together.

import { h } from "./dom.js";
import { startFeed } from "./shell/feed.js";
import { tabColumn } from "./shell/tabs.js";

document.body.append(
  h("header", { id: "bar", class: "row" }),
  h("main", { id: "stage" }),
  tabColumn({
    why: h("div"),
  }),
);
startFeed();
