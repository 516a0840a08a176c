// A long-lived V8 shell. Each line of input is a program, as a JSON string. Each gets one line of
// output: a JSON object with what the program printed and how it ended.
"use strict";
const readline = require("node:readline");
const vm = require("node:vm");

const IS_CONTEXTIFIED = process.argv[2] === "contextified";
const WARM_UP_CALLS = 2;
const TESTED_FUNCTION = /(?<=^(?:async )?function\*? )f\d+/gm;

// Makes TurboFan compile a function once, when it has warmed up.
const force =
  process.execArgv.includes("--allow-natives-syntax") &&
  eval(`(target) => {
    let calls = 0;
    %PrepareFunctionForOptimization(target);
    return new Proxy(target, {
      apply(target, receiver, values) {
        if (calls++ === WARM_UP_CALLS) %OptimizeFunctionOnNextCall(target);
        return Reflect.apply(target, receiver, values);
      },
    });
  }`);

function observe(source) {
  const prints = [];
  const global = vm.createContext(IS_CONTEXTIFIED ? {} : vm.constants.DONT_CONTEXTIFY);
  global.print = (...values) => void prints.push(values.map(String).join(" "));
  global.$force = force;
  // Declarations are hoisted, so the first line can replace them.
  const names = (force && source.match(TESTED_FUNCTION)) || [];
  const prologue = names.map((name) => `${name} = $force(${name});`).join("");
  try {
    vm.runInContext(source.replace(/^("use strict";)?/, (strict) => strict + prologue), global);
    return { prints };
  } catch (error) {
    return { prints, uncaught: String(error?.name) };
  }
}

process.on("unhandledRejection", () => {});
readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const observation = observe(JSON.parse(line));
  // The program's promise jobs run first, and may print more.
  setImmediate(() => process.stdout.write(JSON.stringify(observation) + "\n"));
});
