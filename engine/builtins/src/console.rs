//! `print` and `console`.

use birdstrike_runtime::{Call, JsResult, Value, Vm};

use crate::declare::{Member, method};

pub static MEMBERS: &[Member] = &[method("log", 0, print)];

pub fn print(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let mut line = String::new();
    for (index, &argument) in call.arguments.iter().enumerate() {
        if index > 0 {
            line.push(' ');
        }
        let string = vm.to_string(argument)?;
        vm.check_string_length(line.len() + string.len() as usize)?;
        line.push_str(&string.to_text(vm));
    }
    vm.print(&line);
    Ok(Value::UNDEFINED)
}
