//! One small function with its inputs, and the programs that run such cases.

use std::fmt::Write;
use std::sync::Arc;

/// Stands for the case's number at the end of each global name, so that cases share no feedback.
const SUFFIX: char = '§';

/// Calls a function of up to three parameters with each list of arguments.
const DRIVER: &str = "function callWithEach(f, lists) {
  var results = [];
  for (var i = 0; i < lists.length; i++) {
    var list = lists[i];
    try { results[i] = f(list[0], list[1], list[2]); } catch (error) { results[i] = error.name; }
  }
  return results;
}
";
pub(super) const DRIVER_NAME: &str = "callWithEach";

/// The text between the parentheses of each call.
pub(super) type Calls = Arc<[String]>;

#[derive(Clone)]
pub(super) struct Case {
    /// What the function and the arguments refer to.
    pub definitions: String,
    /// The body of `function f(x, y, z)`.
    pub body: String,
    /// These give the feedback from which it is optimized.
    pub warm_up: Calls,
    pub calls: Calls,
}

impl Case {
    pub fn new(body: String, warm_up: &Calls, calls: &Calls) -> Case {
        Case { definitions: String::new(), body, warm_up: warm_up.clone(), calls: calls.clone() }
    }

    /// A program for a reader. If it `catches`, an exception does not end it.
    pub fn alone(&self, catches: bool) -> String {
        let guarded = |statement: String| match catches {
            true => format!("try {{ {statement} }} catch (error) {{ print(error.name); }}\n"),
            false => statement + "\n",
        };
        let body = self.body.replace('\n', "\n  ");
        let mut text = format!("{}function f(x, y, z) {{\n  {body}\n}}\n", self.definitions);
        text.extend(self.warm_up.iter().map(|call| guarded(format!("f({call});"))));
        text += "%OptimizeFunctionOnNextCall(f);\n";
        for (index, call) in self.calls.iter().enumerate() {
            let name = if index == 0 { "result".to_owned() } else { format!("result{index}") };
            text += &guarded(format!("var {name} = f({call}); print({name});"));
        }
        text.replace(SUFFIX, "").replace("0..$$", "%")
    }
}

/// A program that leaves the results of all cases in its globals.
pub(super) fn batch(cases: &[Case]) -> String {
    let mut text = DRIVER.to_owned();
    let mut shared: Vec<&Calls> = Vec::new();
    for (number, case) in cases.iter().enumerate() {
        let [warm_up, calls] = [&case.warm_up, &case.calls].map(|calls| {
            let literal = || format!("[[{}]]", calls.join("], ["));
            // Objects have to be fresh, since a call may change them.
            if calls[0].contains(SUFFIX) {
                return literal();
            }
            let index = shared.iter().position(|&it| Arc::ptr_eq(it, calls)).unwrap_or_else(|| {
                _ = writeln!(text, "var calls{} = {};", shared.len(), literal());
                shared.push(calls);
                shared.len() - 1
            });
            format!("calls{index}")
        });
        let Case { definitions, body, .. } = case;
        // This spelling of the native saves the pass that would respell it.
        let own = format!(
            "{definitions}function f§(x, y, z) {{ {body} }}\n\
             {DRIVER_NAME}(f§, {warm_up});\n\
             0..$$OptimizeFunctionOnNextCall(f§);\n\
             var results§ = {DRIVER_NAME}(f§, {calls});\n"
        );
        text += &own.replace(SUFFIX, &number.to_string());
    }
    text
}
