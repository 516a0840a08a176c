//! The conservative scan of the native stack.

use std::arch::asm;
use std::ops::Range;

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
    let mut visit_with_fake_frame = |word| {
        visit(word);
        for address in fake_frame_at(word).step_by(size_of::<usize>()) {
            // SAFETY: the address is in the fake frame of a function that is still running.
            visit(unsafe { read_word(address) });
        }
    };
    registers.into_iter().for_each(&mut visit_with_fake_frame);
    for address in (stack_pointer()..base).step_by(size_of::<usize>()) {
        // SAFETY: the address is in this thread's stack.
        visit_with_fake_frame(unsafe { read_word(address) });
    }
}

/// Reads a word that may be padding or a sanitizer's red zone. Neither the compiler nor a sanitizer
/// looks into assembly.
///
/// # Safety
///
/// The address must be mapped.
#[inline(always)]
unsafe fn read_word(address: usize) -> usize {
    let word;
    // SAFETY: the caller's promise.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!("mov {}, [{}]", lateout(reg) word, in(reg) address, options(readonly, nostack, preserves_flags));
        #[cfg(target_arch = "aarch64")]
        asm!("ldr {}, [{}]", lateout(reg) word, in(reg) address, options(readonly, nostack, preserves_flags));
    }
    word
}

/// The live *fake frame* that the word points into, or else an empty range.
///
/// To find uses after a return, AddressSanitizer moves the locals whose address is taken off the
/// stack, into a fake frame. Their function needs that frame's address to free it, so it keeps that
/// in a register or on the real stack.
#[cfg(address_sanitizer)]
fn fake_frame_at(word: usize) -> Range<usize> {
    // As <sanitizer/asan_interface.h> declares them, with addresses for pointers.
    unsafe extern "C" {
        fn __asan_get_current_fake_stack() -> usize;
        fn __asan_addr_is_in_fake_stack(
            fake_stack: usize,
            address: usize,
            start: &mut usize,
            end: &mut usize,
        ) -> usize;
    }
    let mut frame = 0..0;
    // SAFETY: this takes any address, and the null that stands for no fake stack.
    let real_frame = unsafe {
        __asan_addr_is_in_fake_stack(
            __asan_get_current_fake_stack(),
            word,
            &mut frame.start,
            &mut frame.end,
        )
    };
    if real_frame == 0 { 0..0 } else { frame }
}

#[cfg(not(address_sanitizer))]
fn fake_frame_at(_: usize) -> Range<usize> {
    0..0
}
