//! Sizes, alignments and offsets under a data layout.
