//! What `install` and `uninstall` tell the user.
