//! `install.sh`.
