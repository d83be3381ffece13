//! Runs the program as a person would, on a terminal.
#![expect(unsafe_code, reason = "std cannot open a pseudo-terminal")]

use std::fs::File;
use std::io::Write;
use std::os::fd::{FromRawFd, OwnedFd};
use std::ptr::null_mut;

use super::{Outcome, Sandbox};

impl Sandbox {
    /// Runs the built program with stdin and stderr on a terminal. Only its stdout is kept.
    pub fn run_on_terminal(&self, cwd: &str, args: &[&str]) -> Outcome {
        self.type_on_terminal(cwd, args, "")
    }

    /// As [`Self::run_on_terminal`], with `keys` typed ahead.
    pub fn type_on_terminal(&self, cwd: &str, args: &[&str], keys: &str) -> Outcome {
        let (mut ours, mut theirs) = (0, 0);
        // SAFETY: `openpty` fills in two new descriptors, which nothing else owns.
        let (mut ours, theirs) = unsafe {
            assert_eq!(libc::openpty(&raw mut ours, &raw mut theirs, null_mut(), null_mut(), null_mut()), 0);
            (File::from_raw_fd(ours), OwnedFd::from_raw_fd(theirs))
        };
        ours.write_all(keys.as_bytes()).unwrap();
        let output = self.program(cwd).args(args).stdin(theirs.try_clone().unwrap()).stderr(theirs).output().unwrap();
        let stdout = String::from_utf8_lossy(&output.stdout).replace(self.root.to_str().unwrap(), "{root}");
        Outcome { status: output.status.code(), stdout, stderr: String::new() }
    }
}
