use crate::harness::Sandbox;

const MISCOMPILED: &str =
    include_str!("../../../corpus/regressions/typer-multiply-omits-minus-zero.js");

#[test]
fn every_engine_runs_a_module_to_its_end() {
    let sandbox = Sandbox::with("a.js", "export let x = await 1; print(x, this); await 2; null.x");
    sandbox.write("waits.mjs", "await new Promise(() => {})");
    sandbox.write("broken.mjs", "export { missing }");
    for engine in ["birdstrike", "boa", "quickjs"] {
        let run = |files| sandbox.run(&format!("run --engine {engine} {files}"));
        run("--module a.js").exits(1).prints("1 undefined").complains("TypeError");
        run("waits.mjs").exits(1).complains("never ended");
        run("broken.mjs").exits(2);
    }
    sandbox.run("check --module a.js").exits(0).prints("a.js: agree");
    sandbox.run("check a.js").exits(2).prints("invalid");
    sandbox.run("check --module --subject qjs a.js").exits(2);
}

#[test]
fn a_checked_module_imports_the_files_beside_it() {
    let main = "import { twice } from './lib/b.js'; export const n = 2; print(twice())";
    let sandbox = Sandbox::with("app/a.mjs", main);
    let library = "import { n } from '../a.mjs'; import by from './c.json' with { type: 'json' };
        export const twice = () => n * by";
    sandbox.write("app/lib/b.js", library);
    sandbox.write("app/lib/c.json", "2");
    sandbox.run("run --engine boa app/a.mjs").exits(0).prints("4");
    sandbox.run("check app/a.mjs").exits(0).prints("a.mjs: agree");
}

#[test]
fn a_reduced_module_replays_as_one() {
    let program = MISCOMPILED.lines().filter(|line| !line.starts_with("//"));
    let program = format!("export {{}}; await 0;\n{}", Vec::from_iter(program).join("\n"));
    let sandbox = Sandbox::with("a.js", program);
    let reduce =
        "reduce --module --plan quick --fault typer-multiply-omits-minus-zero a.js -o b.js";
    sandbox.run(reduce).exits(0).prints("// module: true");
    sandbox.write("b.js", sandbox.read("b.js") + "\nexport {};");
    sandbox.run("check --plan quick b.js").exits(1).prints("miscompile");
}

#[test]
fn a_data_url_is_a_module_that_needs_no_file_and_reaches_none() {
    let import = |text| format!("import('data:text/javascript,{text}')");
    let sandbox =
        Sandbox::with("a.js", import("export default 7") + ".then(m => print(m.default))");
    for engine in ["birdstrike", "boa", "quickjs"] {
        sandbox.run(&format!("run --engine {engine} a.js")).exits(0).prints("7");
    }
    sandbox.run("check a.js").exits(0).prints("a.js: agree");
    sandbox.write("b.js", import("import \"./a.js\"") + ".then(() => print('read'))");
    sandbox.run("check b.js").prints("b.js: inconclusive");
}

/// Boa never rejects this import, and QuickJS believes the trap.
#[test]
fn a_juror_that_stalls_in_an_import_convicts_nobody() {
    let sandbox = Sandbox::with(
        "a.mjs",
        "const slow = 'data:text/javascript,await 0';
        const liar = 'new Proxy(Object.freeze([1]), { getOwnPropertyDescriptor: () => ({ enumerable: true }) })';
        await import(`data:text/javascript,import '${slow}'; throw Reflect.getOwnPropertyDescriptor(${liar}, 0)`)
          .catch(thrown => print(thrown instanceof TypeError));",
    );
    sandbox.run("check a.mjs").exits(3).prints("boa alone never ends a top-level await");
}
