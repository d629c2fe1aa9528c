//! Checked runs for every front, with the files and streams of this machine.
