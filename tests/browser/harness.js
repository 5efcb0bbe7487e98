// Starts the editor on a fresh project, and opens it in Chromium. HOTWIT and CHROMIUM name other programs to use.
// PATIENCE_MS is how long a test waits for anything.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";

import { chromium } from "playwright-core";

const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60_000);

export const hotwit = resolve(process.env.HOTWIT ?? join(import.meta.dirname, "../../target/debug/hotwit"));

/** The editors that a failed test has left open. */
const open = new Set();
after(() => Promise.all([...open].map((stop) => stop())));

/**
 * Runs `hotwit edit GAME ARGS...`. `stop` closes everything, and fails if the page has had an error.
 */
export function openEditor(game, ...args) {
  return openCommand("edit", game, "--port", "0", "--no-open", ...args);
}

/** As `openEditor`, for any command that prints the editor's address. `server` is its process. */
export function openCommand(...args) {
  return openGame((root) => {
    execFileSync(hotwit, ["new", root]);
    return spawn(hotwit, [...args, "--root", root]);
  });
}

/** Likewise, for a process that `start` begins in an empty folder. */
export async function openGame(start) {
  const [root, errors] = [mkdtempSync(join(tmpdir(), "hotwit-")), []];
  const closers = [() => rmSync(root, { recursive: true, force: true, maxRetries: 10 })];
  async function stop() {
    if (!open.delete(stop)) return;
    for (const close of closers.reverse()) await close();
    assert.deepEqual(errors, [], "the page had errors");
  }
  open.add(stop);

  const server = start(root);
  closers.push(() => server.kill() && once(server, "exit"));
  const address = await addressOf(server);
  const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
  closers.push(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => errors.push(error.stack ?? error.message));
  page.on("console", (message) => {
    // A missing file and a breach of the content policy are told of only here. A lost connection is no fault.
    if (message.type() === "error" && !message.text().startsWith("WebSocket connection")) {
      errors.push(`${message.text()} (${message.location().url})`);
    }
  });
  await page.goto(address);
  return { page, root, address, server, stop };
}

function addressOf(server) {
  return new Promise((found, failed) => {
    const said = [];
    const fail = (how) => failed(new Error(`hotwit ${how} without giving an address:\n${said.join("\n")}`));
    for (const input of [server.stdout, server.stderr]) {
      createInterface({ input }).on("line", (line) => {
        said.push(line);
        const address = line.match(/http:\/\/\S+#token=[\w-]+/);
        if (address) found(address[0]);
      });
    }
    server.on("close", () => fail("ended"));
    setTimeout(fail, PATIENCE_MS, "went on").unref();
  });
}

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const places = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return (
    process.env.CHROMIUM ?? places.find(existsSync) ?? assert.fail("install Chromium, or set CHROMIUM to its path")
  );
}
