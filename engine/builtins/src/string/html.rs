//! Annex B's methods that wrap a string in an HTML element.

use birdstrike_runtime::{Call, JsResult, Value, Vm};

use super::this_string;
use crate::text::Builder;

/// The standard's CreateHTML. The first argument is the attribute's value.
pub fn create(vm: &mut Vm, call: Call, tag: &str, attribute: Option<&str>) -> JsResult<Value> {
    let content = this_string(vm, call)?;
    let mut html = Builder::new();
    html.push_ascii(vm, &format!("<{tag}"))?;
    if let Some(attribute) = attribute {
        let value = vm.to_string(call.argument(0))?;
        html.push_ascii(vm, &format!(" {attribute}=\""))?;
        for unit in value.units(vm).iter() {
            if unit == b'"'.into() {
                html.push_ascii(vm, "&quot;")
            } else {
                html.push_code_point(vm, unit.into())
            }?;
        }
        html.push_ascii(vm, "\"")?;
    }
    html.push_ascii(vm, ">")?;
    html.push(vm, content)?;
    html.push_ascii(vm, &format!("</{tag}>"))?;
    html.finish(vm)
}
