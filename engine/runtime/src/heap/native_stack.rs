//! The conservative scan of the native stack.

use std::arch::asm;

/// An address in the caller's frame.
#[inline(always)]
pub(crate) fn stack_pointer() -> usize {
    let pointer;
    // SAFETY: this only reads a register.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!("mov {}, rsp", out(reg) pointer, options(nomem, nostack, preserves_flags));
        #[cfg(target_arch = "aarch64")]
        asm!("mov {}, sp", out(reg) pointer, options(nomem, nostack, preserves_flags));
    }
    pointer
}

/// Visits the callee-saved registers, and every word of the stack up to `base`, which must be a
/// result of [`stack_pointer`] in a frame that is still running.
#[inline(never)]
pub(crate) fn for_each_stack_word(base: usize, mut visit: impl FnMut(usize)) {
    let mut registers = [0usize; 12];
    // SAFETY: the stores stay inside `registers`.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!(
            "mov [rax], rbx", "mov [rax + 8], rbp", "mov [rax + 16], r12", "mov [rax + 24], r13",
            "mov [rax + 32], r14", "mov [rax + 40], r15", "mov [rax + 48], rsi", "mov [rax + 56], rdi",
            in("rax") registers.as_mut_ptr(), options(nostack, preserves_flags),
        );
        #[cfg(target_arch = "aarch64")]
        asm!(
            "stp x19, x20, [x0]", "stp x21, x22, [x0, 16]", "stp x23, x24, [x0, 32]",
            "stp x25, x26, [x0, 48]", "stp x27, x28, [x0, 64]", "str x29, [x0, 80]",
            in("x0") registers.as_mut_ptr(), options(nostack, preserves_flags),
        );
    }
    registers.into_iter().for_each(&mut visit);
    for address in (stack_pointer()..base).step_by(size_of::<usize>()) {
        // SAFETY: the address is in this thread's stack. The read is volatile because the compiler
        // must assume nothing about words that it sees as padding.
        visit(unsafe { std::ptr::with_exposed_provenance::<usize>(address).read_volatile() });
    }
}
