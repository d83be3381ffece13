//! A panic ends the process with an answer, never with a status that lets the call run unjudged.

use gitflow_hooks::platform;

use crate::support::Sandbox;

/// Set in the copy of the test program that panics, to what its hook does.
const HOOK: &str = "GITFLOW_HOOKS_TEST_PANIC";

#[test]
fn a_panic_ends_with_what_its_hook_decides() {
    if let Ok(hook) = std::env::var(HOOK) {
        platform::fail_closed(std::time::Duration::from_mins(1));
        platform::on_panic(move |cause| {
            assert_ne!(hook, "panics");
            (hook == "refuses").then(|| cause.to_owned())
        });
        panic!("the cause");
    }
    let sandbox = Sandbox::empty();
    let [refused, passed, doubled] = ["refuses", "passes", "panics"].map(|hook| {
        let mut copy = sandbox.command(".", std::env::current_exe().unwrap());
        sandbox.feed(copy.arg("a_panic_ends_with").env(HOOK, hook), "")
    });
    assert_eq!([refused.status, passed.status, doubled.status], [Some(2), Some(0), Some(2)]);
    assert!(
        refused.stderr.starts_with("an internal failure at") && refused.stderr.ends_with(": the cause\n"),
        "{refused}"
    );
}
