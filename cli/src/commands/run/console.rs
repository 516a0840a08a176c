//! The shell's standard output: buffered, and in order with what goes to standard error.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::process;
use std::sync::{LazyLock, Mutex, PoisonError};

use crate::exit::Exit;
use crate::output;

/// The script's thread fills it, but the watchdog and a panic must be able to flush it.
static BUFFER: LazyLock<Mutex<BufWriter<Stdout>>> =
    LazyLock::new(|| Mutex::new(BufWriter::with_capacity(1 << 16, io::stdout())));
static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());

fn write(action: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>) {
    match action(&mut BUFFER.lock().unwrap_or_else(PoisonError::into_inner)) {
        Ok(()) => {}
        // The reader has seen enough, as with `| head`.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            process::exit(Exit::Clean as i32)
        }
        Err(error) => {
            output::error(format_args!("cannot write the output: {error}"));
            process::exit(Exit::BadInput as i32);
        }
    }
}

pub fn print(text: &str) {
    write(|buffer| {
        buffer.write_all(text.as_bytes())?;
        buffer.write_all(b"\n")?;
        if *IS_TERMINAL { buffer.flush() } else { Ok(()) }
    });
}

pub fn flush() {
    write(Write::flush);
}

pub fn quit(code: i32) -> ! {
    flush();
    process::exit(code)
}

/// Keeps output from being lost to a panic, or from waiting long in the buffer of a slow script.
pub fn flush_when_needed() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        flush();
        report(panic);
    }));
    std::thread::spawn(|| {
        loop {
            std::thread::sleep(std::time::Duration::from_millis(100));
            flush();
        }
    });
}

pub struct Console;

impl birdstrike_engine::Host for Console {
    fn print(&mut self, text: &str) {
        print(text);
    }

    fn trace(&mut self, text: &str) {
        flush();
        output::note(text);
    }
}
