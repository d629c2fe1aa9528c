//! Results that outlast a run, in the user's cache folder. Any failure here is only a miss.

use std::cmp::Reverse;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU16, Ordering};
use std::time::{Duration, SystemTime};

use etcetera::BaseStrategy;
use itertools::Itertools;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_128_with_seed;

const VARIABLE: &str = "IRLENS_CACHE_DIR";
/// Entries are spread over folders, so that a run looks only at those that it has added to.
const SHARDS: u128 = 16;
const SHARD_BYTES: u64 = 32 << 20;
/// An entry counts as at least this large, which bounds their number too.
const SMALLEST_ENTRY: u64 = 16 << 10;
/// An entry's time of last use is kept this exactly.
const USE_PRECISION: Duration = Duration::from_secs(3600);
const EXTENSION: &str = "result";

pub(crate) struct DiskCache {
    folder: PathBuf,
    /// A bit for each shard that this run has added to.
    grown: AtomicU16,
}

impl DiskCache {
    pub fn open() -> Option<Self> {
        let named = std::env::var_os(VARIABLE).filter(|it| !it.is_empty()).map(PathBuf::from);
        let usual = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("irlens"));
        Some(Self { folder: named.or_else(usual)?.join("check"), grown: AtomicU16::new(0) })
    }

    pub fn get<T: DeserializeOwned>(&self, key: u128) -> Option<T> {
        let path = self.path(key);
        let data = path.metadata().ok().filter(|it| it.is_file() && it.len() <= SHARD_BYTES)?;
        let bytes = fs::read(&path).ok()?;
        let (_, body) =
            bytes.split_first_chunk().filter(|(sum, body)| **sum == checksum(key, body))?;
        if data.modified().ok()?.elapsed().is_ok_and(|age| age > USE_PRECISION) {
            let _ = File::open(&path).and_then(|file| file.set_modified(SystemTime::now()));
        }
        serde_json::from_slice(body).ok()
    }

    pub fn put(&self, key: u128, value: &impl Serialize) {
        let _ = self.write(key, value);
    }

    /// Drops the entries that were used least recently, where a shard is over its size.
    pub fn trim(&self) {
        let grown = self.grown.load(Ordering::Relaxed);
        for shard in (0..SHARDS).filter(|shard| grown >> shard & 1 == 1) {
            let entries = fs::read_dir(self.shard(shard)).into_iter().flatten().flatten();
            let entries =
                entries.filter(|it| it.path().extension().is_some_and(|it| it == EXTENSION));
            let entries = entries.filter_map(|it| Some((it.metadata().ok()?, it.path())));
            let mut total = 0;
            for (data, path) in entries.sorted_by_key(|(data, _)| Reverse(data.modified().ok())) {
                total += data.len().max(SMALLEST_ENTRY);
                if total > SHARD_BYTES {
                    let _ = fs::remove_file(path);
                }
            }
        }
    }

    fn write(&self, key: u128, value: &impl Serialize) -> io::Result<()> {
        let (body, shard) = (serde_json::to_vec(value)?, self.shard(key));
        if body.len() as u64 > SHARD_BYTES / 2 {
            return Ok(());
        }
        if self.grown.load(Ordering::Relaxed) >> (key % SHARDS) & 1 == 0 {
            // Entries quote the user's files.
            DirBuilder::new().recursive(true).mode(0o700).create(&shard)?;
            self.grown.fetch_or(1 << (key % SHARDS), Ordering::Relaxed);
        }
        // With this suffix, a file that a kill leaves behind is trimmed in its turn.
        let mut file = tempfile::NamedTempFile::with_suffix_in(format!(".{EXTENSION}"), shard)?;
        file.write_all(&[&checksum(key, &body)[..], &body].concat())?;
        file.persist(self.path(key))?;
        Ok(())
    }

    fn shard(&self, key: u128) -> PathBuf {
        self.folder.join(format!("{:x}", key % SHARDS))
    }

    fn path(&self, key: u128) -> PathBuf {
        self.shard(key).join(format!("{key:032x}.{EXTENSION}"))
    }
}

fn checksum(key: u128, body: &[u8]) -> [u8; 16] {
    xxh3_128_with_seed(body, key as u64).to_le_bytes()
}
