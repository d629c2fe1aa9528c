//! Runs IR by the Language Reference, and stops at the first undefined behaviour.
