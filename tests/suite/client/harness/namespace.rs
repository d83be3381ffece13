//! Moving a test into a network namespace that holds only loopback.

use std::os::unix::fs::MetadataExt;
use std::process::Command;
use std::{env, fs, thread};

use super::Machine;

/// Set in the inner run of a test, to the namespace that the outer run is in.
const OUTER: &str = "GITFLOW_HOOKS_TEST_OUTER_NAMESPACE";

/// Runs the calling test again in a process that cannot reach any network, and there gives `body` a new machine.
pub fn offline(body: impl FnOnce(&Machine)) {
    let namespace = fs::read_link("/proc/self/ns/net").unwrap();
    if let Some(outer) = env::var_os(OUTER) {
        assert_ne!(namespace, outer, "the test is still on the machine's network");
        return body(&Machine::new());
    }
    let is_root = fs::metadata("/proc/self").unwrap().uid() == 0;
    let output = Command::new("unshare")
        .arg("--net")
        .args(if is_root { &[][..] } else { &["--map-current-user", "--keep-caps"] })
        .args(["sh", "-c", r#"PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@""#, "sh"])
        .arg(env::current_exe().unwrap())
        // The test harness names each thread after its test.
        .args(["--ignored", "--exact", thread::current().name().unwrap()])
        .env(OUTER, namespace)
        .output()
        .expect("`unshare` should be installed");
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success() && stdout.contains(" 1 passed"), "in its namespace:\n{stdout}{stderr}");
}
