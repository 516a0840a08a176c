//! The two back ends: registers under pressure, and the memory that code lives in.

use birdstrike_engine::{BackEnd, Engine, Error, Limit, Options, RandomSequence, Tier};

use crate::support::{attempt, run};

/// A loop that keeps many integers and doubles alive across calls, shuffles them, and then meets a string.
fn crowded_loop(seed: u32) -> String {
    let mut random = RandomSequence::seeded(seed);
    let count = 2 + random.below(24);
    let names = |letter| Vec::from_iter((0..count).map(|index| format!("{letter}{index}")));
    let (ints, doubles) = (names('i'), names('d'));
    let mut body = String::new();
    for _ in 0..3 * count {
        let mut pick = |all: &[String]| all[random.below(count) as usize].clone();
        let [a, b, c] = [(); 3].map(|()| pick(&ints));
        let [x, y, z] = [(); 3].map(|()| pick(&doubles));
        body += &match random.below(10) {
            0 => format!("t = {a}; {a} = {b}; {b} = {c}; {c} = t;"),
            1 => format!("u = {x}; {x} = {y}; {y} = {z}; {z} = u;"),
            2 => format!("{a} = opaque({b} ^ {c}) | 0;"),
            3 => format!("{x} = ({y} - {z}) % 7.5 + {a} / 4096.5;"),
            4 => format!("{a} = {b} << {c} | {c} >>> {b};"),
            5 => format!("if ({x} < {y}) {a} = {b} + 1 & 1023; else {z} = Math.max({x}, {y});"),
            6 => format!("{a} = Math.imul({b}, {c}) % ({b} & 15 | 1) | 0;"),
            7 => format!("keep = [{x}, {a}]; {y} = keep[0] / 2 + 0.25;"),
            8 => format!("{a} = Math.clz32({b}) + Math.min({b} & 255, {c} >> 24) + ({x} | 0) | 0;"),
            _ => format!("{a} = {b} - ({c} & 7) | 0; {x} = Math.abs(Math.floor({y}) - {z});"),
        };
    }
    let starts = (0..count).map(|k| format!("i{k} = n + {k} | 0, d{k} = n / 3 + {k}.5"));
    format!(
        "var keep, opaque = x => x; %NeverOptimizeFunction(opaque);
         function f(n, last) {{
           let t, u, {};
           for (let k = 0; k < 6; k++) {{ {body} if (k === 4) n = n + last; }}
           return [n, {}, {}].join();
         }}
         for (const n of [1, 2, 4, 5, 7]) print(f(n, 1));
         print(f(8, 'text'));",
        Vec::from_iter(starts).join(", "),
        ints.join(", "),
        doubles.join(", "),
    )
}

#[test]
fn crowded_registers_give_the_results_of_the_interpreter_on_both_back_ends() {
    for seed in 0..24 {
        let source = crowded_loop(seed);
        let expected = run(&source, |options| options.max_tier = Tier::Interpreter).prints;
        let back_end = if seed % 6 == 0 { BackEnd::Cranelift } else { BackEnd::Direct };
        for tier in [Tier::Baseline, Tier::Middle, Tier::Optimizing] {
            let actual = run(&source, |options| {
                (options.max_tier, options.eager) = (tier, true);
                options.back_end = Some(back_end);
            });
            assert!(actual.events.optimized_compilations + actual.events.baseline_compilations > 0);
            assert_eq!(actual.prints, expected, "{tier:?} on {back_end}: {source}");
        }
    }
}

const MANY_FUNCTIONS: &str = "
    const kept = [];
    for (let i = 0; i < 400; i++) {
      const f = new Function('a', `a[${i}] = a[0] + a.length;`.repeat(100));
      %CompileBaseline(f);
      if (KEEPS) kept.push(f);
    }";

#[test]
fn code_counts_against_the_memory_limit_until_it_is_freed() {
    let ending = |keeps: bool, max_tier| {
        let source = MANY_FUNCTIONS.replace("KEEPS", &keeps.to_string());
        let configure = |options: &mut Options| {
            (options.max_memory, options.max_tier) = (Some(32 << 20), max_tier);
            options.turbo_verify = false;
        };
        attempt(&source, configure).result
    };
    assert_eq!(ending(true, Tier::Interpreter), Ok(()));
    assert!(matches!(ending(true, Tier::Baseline), Err(Error::Limit(Limit::Memory(_)))));
    assert_eq!(ending(false, Tier::Baseline), Ok(()));
}

#[cfg(target_os = "linux")]
#[test]
fn no_memory_is_writable_and_executable() {
    struct Mute;
    impl birdstrike_engine::Host for Mute {
        fn print(&mut self, _: &str) {}
    }
    let mut engine = Engine::new(Options::default(), Mute);
    engine.run("test.js", "const f = x => x + 1; for (let i = 0; i < 50000; i++) f(i);").unwrap();
    let events = engine.events();
    assert!(events.baseline_compilations > 0 && events.middle_compilations > 0);
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    assert!(maps.contains(" r-xp 00000000 00:00 0") && !maps.contains(" rwx"), "{maps}");
}
