// Bundles the page's libraries into page/vendor/, with their licences. Each .d.ts file there says what is wanted of one.

import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { buildSync } from "esbuild";

const root = join(import.meta.dirname, "../..");
const folder = join(import.meta.dirname, "page/vendor");
const packages = new Set();

for (const file of readdirSync(folder).filter((file) => file.endsWith(".d.ts"))) {
  const { metafile } = buildSync({
    stdin: { contents: readFileSync(join(folder, file), "utf8"), loader: "ts", resolveDir: root },
    absWorkingDir: root,
    outfile: join(folder, file.replace(".d.ts", ".js")),
    banner: { js: "// Made by `npm run vendor`. LICENSES.txt says whose it is." },
    bundle: true,
    minify: true,
    format: "esm",
    metafile: true,
  });
  for (const input of Object.keys(metafile.inputs)) packages.add(input.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0]);
}

/** @param {string} place */
function licence(place) {
  const read = (/** @type {string} */ file) => readFileSync(join(root, place, file), "utf8").trim();
  const { name, version } = JSON.parse(read("package.json"));
  return `${name} ${version}\n\n${read(readdirSync(join(root, place)).find((it) => /^licen[cs]e/i.test(it)) ?? "")}\n`;
}

writeFileSync(join(folder, "LICENSES.txt"), [...packages].filter(Boolean).sort().map(licence).join("\n----\n\n"));
