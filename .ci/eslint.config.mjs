// For the host and the generator's helpers, which have to run in shells that know only ES5. The parts
// of each are joined, and so share names.
import js from "@eslint/js";

const shared = "apply create define defineGlobal defineHook nothing print quote uncurry";
const given = "global host kept STEERING HAS_TIER_ASSERTIONS ArrayBuffer DataView Promise";
const helpers = "$apply $global $quote $report $seen $splice globalThis Proxy Reflect Uint8Array";
const readOnly = (names) => Object.fromEntries(names.split(" ").map((name) => [name, "readonly"]));

export default [
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 5, sourceType: "script", globals: readOnly(`${shared} ${given}`) },
    rules: {
      "no-empty": ["error", { allowEmptyCatch: true }],
      "no-redeclare": ["error", { builtinGlobals: false }],
      // ES5 has no `catch` without a name.
      "no-unused-vars": ["error", { vars: "local", caughtErrors: "none" }],
    },
  },
  { files: ["fuzz/**"], languageOptions: { globals: readOnly(helpers) } },
  // Only modules get this one.
  { files: ["**/modules.js"], languageOptions: { ecmaVersion: 2020 } },
  // The benchmarks are in today's JavaScript.
  { files: ["engine/benches/**"], languageOptions: { ecmaVersion: "latest", sourceType: "module" } },
];
