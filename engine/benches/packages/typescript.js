// TypeScript transpiles a typed sample and acorn's module, for an old and for a new target.
load("typescript/lib/typescript.js");

const sample = `
import { readFile } from "fs";
export enum Color { Red, Green = 4, Blue }
namespace Shapes { export const enum Kind { Round = 1 << 2 } export interface Shape<T> { area(unit?: T): number } }
const logged = (method: Function, context: ClassMethodDecoratorContext) => method;
export default abstract class Circle<T extends object = {}> implements Shapes.Shape<T> {
  static #count = 0;
  constructor(private readonly radius: number, public color = Color.Blue) { Circle.#count ??= 1; }
  @logged area(unit?: T): number { return Math.PI * this.radius ** 2 satisfies number; }
  async *lines(...paths: string[]) {
    await using file = await readFile?.(paths[0]!);
    for await (const { text = "", ...rest } of file as any) yield \`\${text}: \${rest}\`;
  }
}
let broken: = 1;
`;
const sources = { "sample.ts": sample, "acorn.ts": read("acorn/dist/acorn.mjs") };
for (const [fileName, source] of Object.entries(sources)) {
  for (const target of ["ES5", "ES2022"]) {
    const compilerOptions = { target: ts.ScriptTarget[target], module: ts.ModuleKind.CommonJS, sourceMap: true };
    const result = ts.transpileModule(source, { fileName, compilerOptions, reportDiagnostics: true });
    report(`${fileName} for ${target}`, result.outputText);
    report("source map", result.sourceMapText);
    report("diagnostics", result.diagnostics.map(({ start, messageText }) => [start, messageText]));
  }
}
