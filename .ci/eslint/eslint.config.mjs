// ESLint's recommended rules, for every file that older-files.txt does not list. Run it with `make lint`.
// It is not in the root, where a package.json would make hosts take this for a Node.js project.
import { readFileSync } from "node:fs";
import { join } from "node:path";

import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";

const olderFiles = readFileSync(join(import.meta.dirname, "older-files.txt"), "utf8").match(/^[^#\n].*/gm);
const installed = [".venv/", ".tools/", "build/"];
const generated = ["examples/clients/play.js", "examples/clients/hey-api/out/"];

export default defineConfig([
  globalIgnores([...olderFiles, ...installed, ...generated]),
  js.configs.recommended,
  { files: ["service/**/*.js"], languageOptions: { globals: globals.browser } },
  { ignores: ["service/**"], languageOptions: { globals: globals.node } },
]);
