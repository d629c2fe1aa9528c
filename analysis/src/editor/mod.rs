//! Navigation, completion and the other features of an editor.
