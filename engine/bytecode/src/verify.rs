//! The bytecode verifier. The interpreter and the baseline tier test no register number and no jump
//! target, so every function is tested here, once, before anything can run it.

use crate::{Body, Offset, Register};

/// Tests that the function names only registers of its frame, and that control stays in its
/// instructions. The functions inside it have been tested when they were made.
pub(crate) fn verify(code: &Body, parameter_count: u16) -> Result<(), &'static str> {
    let (mut registers_needed, mut last_target) = (0, Offset(0));
    let mut note =
        |register: Register| registers_needed = registers_needed.max(register.index() + 1);
    for instruction in &code.instructions {
        instruction.for_each_read(&mut note);
        instruction.written().map(&mut note);
        last_target = last_target.max(instruction.jump_target().unwrap_or(last_target));
    }
    for handler in &code.handlers {
        note(handler.exception);
        last_target = last_target.max(handler.target);
    }
    [code.arguments, code.rest].into_iter().flatten().for_each(note);
    let filled_on_entry = Register::FIRST_PARAMETER.index() + usize::from(parameter_count);

    if registers_needed.max(filled_on_entry) > usize::from(code.register_count) {
        return Err("names a register outside its frame");
    }
    if last_target.index() >= code.instructions.len() {
        return Err("jumps past its end");
    }
    if code.instructions.last().is_none_or(|last| last.falls_through()) {
        return Err("runs off its end");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;
    use crate::{CompileOptions, Instruction, Source, compile_script};

    fn body() -> Body {
        let source = Source::new("a.js", "try { f(1); } catch (e) { g(e); }");
        let script = compile_script(source.into(), CompileOptions::default()).unwrap();
        Rc::into_inner(script.code).unwrap().body.into_inner().unwrap()
    }

    fn verdict_after(damage: impl FnOnce(&mut Body)) -> Result<(), &'static str> {
        let mut code = body();
        damage(&mut code);
        verify(&code, 0)
    }

    #[test]
    fn each_way_out_of_the_frame_or_the_code_is_refused() {
        assert_eq!(verdict_after(|_| {}), Ok(()));
        let (far, nowhere) = (Register(999), Offset(999));
        let outside = Err("names a register outside its frame");
        assert_eq!(
            verdict_after(|code| code.instructions[0] = Instruction::LoadNull { dst: far }),
            outside
        );
        assert_eq!(
            verdict_after(|code| code.instructions[0] = Instruction::Throw { src: far }),
            outside
        );
        assert_eq!(verdict_after(|code| code.handlers[0].exception = far), outside);
        assert_eq!(verdict_after(|code| code.rest = Some(far)), outside);
        assert_eq!(verify(&body(), 999), outside);
        let past = Err("jumps past its end");
        assert_eq!(
            verdict_after(|code| code.instructions[0] = Instruction::Jump { target: nowhere }),
            past
        );
        assert_eq!(verdict_after(|code| code.handlers[0].target = nowhere), past);
        let last =
            |code: &mut Body| *code.instructions.last_mut().unwrap() = Instruction::CoerceThis;
        assert_eq!(verdict_after(last), Err("runs off its end"));
    }
}
