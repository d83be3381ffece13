//! `self-protect` and the `ConfigChange` hook.
