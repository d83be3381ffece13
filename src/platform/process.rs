//! The process itself: its arguments, streams and signals. All of the crate's unsafe code is here.
#![expect(unsafe_code, reason = "signals and raw descriptors have no safe interface in std")]

use std::ffi::{CStr, OsString, c_char, c_int};
use std::fs::File;
use std::io::{self, Read, Write};
use std::mem::ManuallyDrop;
use std::os::fd::FromRawFd;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

/// The arguments that C's `main` was given.
///
/// # Safety
/// `argv` must point to `count` valid C strings.
pub unsafe fn arguments(count: c_int, argv: *const *const c_char) -> Vec<OsString> {
    // SAFETY: the caller's promise.
    let argument = |at| unsafe { CStr::from_ptr(*argv.add(at)) };
    (0..usize::try_from(count).unwrap_or(0)).map(|at| super::os_str(argument(at).to_bytes()).to_owned()).collect()
}

/// Does what Rust's own start-up would have: a broken pipe becomes an error, and no file we open becomes a stream.
pub fn prepare_streams() {
    // SAFETY: neither call touches memory of ours.
    unsafe {
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        for stream in 0..=2 {
            if libc::fcntl(stream, libc::F_GETFD) == -1 {
                libc::open(c"/dev/null".as_ptr(), libc::O_RDWR);
            }
        }
    }
}

/// From now on a crash, a stack overflow or the end of `deadline` exits with status 2, which blocks the call.
pub fn fail_closed(deadline: Duration) {
    const STACK_SIZE: usize = 128 << 10;
    static mut STACK: [u8; STACK_SIZE] = [0; STACK_SIZE];

    extern "C" fn refuse(signal: c_int) {
        let message: &[u8] = if signal == libc::SIGALRM {
            b"gitflow-hooks: could not check this call: it ran out of time (is git hanging?)\n"
        } else {
            b"gitflow-hooks: could not check this call: an internal failure, or input too deeply nested or too large\n"
        };
        // SAFETY: both calls may be made in a signal handler.
        unsafe {
            libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
            libc::_exit(2);
        }
    }

    // SAFETY: only the kernel uses `STACK`, and a zeroed `sigaction` is a valid one.
    unsafe {
        let stack = libc::stack_t { ss_sp: (&raw mut STACK).cast(), ss_flags: 0, ss_size: STACK_SIZE };
        libc::sigaltstack(&raw const stack, std::ptr::null_mut());
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = refuse as extern "C" fn(c_int) as libc::sighandler_t;
        action.sa_flags = libc::SA_ONSTACK;
        for signal in [libc::SIGALRM, libc::SIGSEGV, libc::SIGBUS, libc::SIGABRT] {
            libc::sigaction(signal, &raw const action, std::ptr::null_mut());
        }
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        libc::alarm(u32::try_from(deadline.as_secs()).unwrap_or(u32::MAX));
    }
}

/// From now on a panic ends the process: with status 2 and the line that `refusal` makes of its cause, or else with 0.
pub fn on_panic(refusal: impl Fn(&str) -> Option<String> + Send + Sync + 'static) {
    std::panic::set_hook(Box::new(move |panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        let cause = format!("an internal failure at {place}: {}", panic.payload_as_str().unwrap_or("a panic"));
        let status = refusal(&cause).map_or(0, |line| {
            // The status refuses even with stderr gone.
            let _ = stream(libc::STDERR_FILENO).write_all(format!("{line}\n").as_bytes());
            2
        });
        // SAFETY: it takes no pointer, and does not return.
        unsafe { libc::_exit(status) }
    }));
}

/// Shows the cursor again if Ctrl-C ends the process while a prompt has hidden it.
pub fn restore_cursor_on_interrupt() {
    extern "C" fn restore(signal: c_int) {
        const SHOW_CURSOR: &[u8] = b"\x1b[?25h\n";
        // SAFETY: all three calls may be made in a signal handler.
        unsafe {
            libc::write(libc::STDERR_FILENO, SHOW_CURSOR.as_ptr().cast(), SHOW_CURSOR.len());
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
    // SAFETY: the handler is a valid one.
    unsafe { libc::signal(libc::SIGINT, restore as extern "C" fn(c_int) as libc::sighandler_t) };
}

/// Whether standard input has data, or has ended, within `patience`.
pub fn has_input(patience: Duration) -> bool {
    let mut stdin = libc::pollfd { fd: libc::STDIN_FILENO, events: libc::POLLIN, revents: 0 };
    // SAFETY: one valid `pollfd` is passed.
    unsafe { libc::poll(&raw mut stdin, 1, c_int::try_from(patience.as_millis()).unwrap_or(c_int::MAX)) > 0 }
}

/// Reads standard input, but no more than `most` bytes.
pub fn read_stdin(most: usize) -> io::Result<Vec<u8>> {
    // Pages are paid for only once they are written to, and a large payload is then never copied.
    let mut bytes = Vec::with_capacity(120 << 10);
    (&*stream(libc::STDIN_FILENO)).take(most as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Writes to standard output. Unlike std's, it reports a closed one as an error.
pub fn write_stdout(bytes: &[u8]) -> io::Result<()> {
    stream(libc::STDOUT_FILENO).write_all(bytes)
}

/// Becomes `command`, with the streams and signals of this process. Returns only if it cannot.
pub fn exec(command: &mut Command) -> io::Error {
    command.exec()
}

fn stream(descriptor: c_int) -> ManuallyDrop<File> {
    // SAFETY: the file is never dropped, so the descriptor is not closed; if it is not open, each use fails.
    ManuallyDrop::new(unsafe { File::from_raw_fd(descriptor) })
}
