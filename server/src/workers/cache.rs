//! Responses, by the content of their requests.

use std::sync::Arc;

use protocol::request::{EncodedRequest, Failure};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::sized_cache::SizedCache;

const MAX_BYTES: usize = 32 << 20;

/// What an entry costs beside its content.
const OVERHEAD: usize = 128;

type Response = Result<Arc<[u8]>, Failure>;

pub(super) struct Cache(SizedCache<u128, Response>);

/// The key of a request to the LLVM that has this `stamp`.
pub(super) fn key(request: &EncodedRequest, stamp: u64) -> u128 {
    let mut hasher = Xxh3::with_seed(xxh3_64(request.name.as_bytes()) ^ stamp);
    request.pieces().for_each(|piece| hasher.update(piece));
    hasher.digest128()
}

impl Default for Cache {
    fn default() -> Self {
        Self(SizedCache::new(MAX_BYTES))
    }
}

impl Cache {
    pub(super) fn get(&mut self, key: u128) -> Option<Response> {
        self.0.get(&key)
    }

    pub(super) fn insert(&mut self, key: u128, result: &Response) {
        if let Some(size) = cost(result).filter(|&size| size <= MAX_BYTES / 4) {
            self.0.insert(key, result.clone(), size);
        }
    }
}

/// An entry's size, or `None` for a failure that the request did not cause. Others are kept, so an
/// input that kills or stalls LLVM does so once.
fn cost(result: &Response) -> Option<usize> {
    match result {
        Ok(response) => Some(OVERHEAD + response.len()),
        Err(Failure::Crash(message) | Failure::Limit(message) | Failure::Refused(message)) => {
            Some(OVERHEAD + message.len())
        }
        Err(Failure::Unavailable(_) | Failure::Killed(_) | Failure::Cancelled) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_recently_used_answers_make_room() {
        let mut cache = Cache::default();
        let response = Ok(vec![0; 1 << 20].into());
        for key in 0..100 {
            cache.insert(key, &response);
            assert!(cache.get(0).is_some());
        }
        assert!(cache.get(1).is_none() && cache.get(99).is_some());
        assert_eq!((0..100).filter_map(|key| cache.get(key)).count(), 31);
    }

    #[test]
    fn only_failures_that_would_recur_are_kept() {
        let mut cache = Cache::default();
        cache.insert(0, &Err(Failure::Crash("abort".into())));
        cache.insert(1, &Err(Failure::Cancelled));
        cache.insert(2, &Err(Failure::Killed("SIGKILL".into())));
        assert_eq!([0, 1, 2].map(|key| cache.get(key).is_some()), [true, false, false]);
    }
}
