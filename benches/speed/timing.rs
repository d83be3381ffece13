//! Runs processes in turn and takes their medians.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::sandbox::Sandbox;

const EMPTY: &str = "fn main() { let _ = std::io::Read::read_to_end(&mut std::io::stdin(), &mut Vec::new()); }";

/// A process to run again and again.
#[derive(Clone)]
pub struct Job<'a> {
    sandbox: &'a Sandbox,
    cwd: &'static str,
    words: Vec<OsString>,
    variable: Option<(&'static str, PathBuf)>,
    input: String,
}

#[derive(Clone, Copy)]
pub struct Time {
    pub millis: f64,
    /// To the empty program, given the same input.
    pub ratio: f64,
}

pub struct Timer {
    empty: PathBuf,
}

impl<'a> Job<'a> {
    pub fn new(sandbox: &'a Sandbox, cwd: &'static str, args: &[&str], input: &str) -> Self {
        Self::of_program(sandbox, cwd, Path::new(env!("CARGO_BIN_EXE_gitflow-hooks")), args, input)
    }

    pub fn of_program(sandbox: &'a Sandbox, cwd: &'static str, program: &Path, args: &[&str], input: &str) -> Self {
        let words = [program.into()].into_iter().chain(args.iter().map(OsString::from)).collect();
        Self { sandbox, cwd, words, variable: None, input: input.to_owned() }
    }

    pub fn with(self, name: &'static str, value: PathBuf) -> Self {
        Self { variable: Some((name, value)), ..self }
    }

    /// The peak resident memory, as GNU time reports it.
    pub fn peak_memory(&self) -> String {
        if !Path::new("/usr/bin/time").exists() {
            return "not measured".to_owned();
        }
        let timed =
            ["/usr/bin/time", "-f", "%M"].map(OsString::from).into_iter().chain(self.words.iter().cloned()).collect();
        let report = self.sandbox.feed(&mut Self { words: timed, ..self.clone() }.command(), &self.input).stderr;
        let kilobytes: f64 = report.lines().last().unwrap().parse().unwrap();
        format!("{:.1} MB", kilobytes / 1024.0)
    }

    fn command(&self) -> Command {
        let mut command = self.sandbox.command(self.cwd, &self.words[0]);
        command.args(&self.words[1..]).envs(self.variable.clone());
        command
    }

    fn time(&self) -> Duration {
        let mut command = self.command();
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let start = Instant::now();
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(self.input.as_bytes()).unwrap();
        let status = child.wait().unwrap();
        let elapsed = start.elapsed();
        let is_peer = !self.words[0].to_string_lossy().ends_with("gitflow-hooks");
        assert!(is_peer || status.code() != Some(2), "{:?} could not do its job", self.words);
        elapsed
    }
}

impl Timer {
    pub fn new(sandbox: &Sandbox) -> Self {
        sandbox.write("empty.rs", EMPTY);
        let built = Command::new("rustc")
            .current_dir(&sandbox.root)
            .args(["-O", "-Clto=fat", "-Cstrip=symbols", "empty.rs"])
            .status();
        assert!(built.unwrap().success());
        Self { empty: sandbox.path("empty") }
    }

    /// The median time of each job, run in turn with the empty program.
    pub fn compare(&self, jobs: &[&Job<'_>], runs: usize) -> Vec<Time> {
        let empty = Job { words: vec![self.empty.clone().into()], ..jobs[0].clone() };
        let all: Vec<&Job<'_>> = [&empty].into_iter().chain(jobs.iter().copied()).collect();
        let rounds: Vec<Vec<Duration>> = (0..runs).map(|_| all.iter().map(|job| job.time()).collect()).collect();
        let median = |job: usize| {
            let mut times: Vec<Duration> = rounds.iter().map(|round| round[job]).collect();
            times.sort_unstable();
            times[times.len() / 2].as_secs_f64() * 1000.0
        };
        (1..all.len()).map(|job| Time { millis: median(job), ratio: median(job) / median(0) }).collect()
    }
}
