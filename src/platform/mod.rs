//! Everything that depends on the operating system.

mod files;
mod process;

pub use files::{
    MANAGED_SETTINGS_DIR, Mode, NAMES_IGNORE_CASE, create_private_dir, is_executable, keep_owner,
    open_without_blocking, os_str, private_file, symlink,
};
pub use process::{
    arguments, exec, fail_closed, has_input, on_panic, prepare_streams, read_stdin, restore_cursor_on_interrupt,
    write_stdout,
};
