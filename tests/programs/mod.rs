//! Whole projects: linking, baselines, the cache and comparing builds.
