// build.js OUT.cpp: bundles the app into one HTML page, and writes that as the definition in tools/view/app.h.
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const here = dirname(fileURLToPath(import.meta.url));
const output = resolve(process.argv[2]);

const { outputFiles, metafile } = await build({
  absWorkingDir: here,
  entryPoints: ["src/main.tsx"],
  outdir: "bundle",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  legalComments: "none",
  define: { "process.env.NODE_ENV": '"production"' },
  metafile: true,
  write: false,
});

/** @param {string} ending */
const bundled = (ending) => outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? "";

// The libraries' licences ask for their notices to go with each copy.
const packages = Object.keys(metafile.inputs).flatMap(
  (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
);
const notices = [...new Set(packages)].sort().map((folder) => {
  const files = readdirSync(join(here, folder)).filter((name) => /^licen[cs]e/i.test(name));
  return [
    folder.replace(/.*node_modules\//, ""),
    ...files.map((name) => readFileSync(join(here, folder, name), "utf8")),
  ].join("\n\n");
});

const page = readFileSync(join(here, "src/page.html"), "utf8")
  .replace("/* style */", () => bundled(".css"))
  .replace("/* notices */", () => notices.join("\n").replaceAll("<", "&lt;"))
  .replace("/* script */", () => bundled(".js").replaceAll("<!--", "\\x3C!--"));

// In pieces, since some compilers limit the length of a string literal.
const pieces =
  Buffer.from(page)
    .toString("latin1")
    .match(/[^]{1,4000}/g) ?? [];
/** @param {string} letter */
const escape = (letter) => `\\${letter.charCodeAt(0).toString(8).padStart(3, "0")}`;
const literals = pieces.map((piece) => `"${piece.replace(/[^ -~]|["\\?]/g, escape)}"`);
mkdirSync(dirname(output), { recursive: true });
writeFileSync(
  output,
  `#include "tools/view/app.h"

std::string bhv::view::app_page() {
  static constexpr const char* kPieces[] = {${literals.join(",\n")}};
  std::string page;
  for (const char* piece : kPieces) page += piece;
  return page;
}
`,
);
