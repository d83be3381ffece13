//! What has happened in a session so far.
