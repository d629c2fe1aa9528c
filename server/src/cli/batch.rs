//! One job over many files: on every core, with the results in the files' order.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{
    Receiver, RecvTimeoutError, {self},
};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// How long a run goes on before it shows a progress bar.
const PROGRESS_DELAY: Duration = Duration::from_millis(500);
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

/// Hands each result to `receive` as soon as those before it are in. A job that panics fails alone.
pub(super) fn run<File: Sync, Output: Send>(
    files: &[File],
    job: impl Fn(&File) -> Result<Output> + Sync,
    mut receive: impl FnMut(&File, Result<Output>) -> Result<()>,
) -> Result<()> {
    let next = AtomicUsize::new(0);
    let (sender, results) = mpsc::channel();
    rayon::in_place_scope(|scope| {
        let (next, job) = (&next, &job);
        // A parallel iterator would start in the middle, and hold back the output until the end.
        scope.spawn_broadcast(move |_, _| {
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(file) = files.get(index) else { break };
                if sender.send((index, catch_panic(|| job(file)))).is_err() {
                    break;
                }
            }
        });
        gather(results, files.len(), |index, result| receive(&files[index], result))
    })
}

/// Turns a panic, whose message is already on standard error, into an error.
pub(super) fn catch_panic<T>(job: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(job))
        .unwrap_or_else(|_| Err(anyhow!("irlens has a bug here; please report it with the input")))
}

fn gather<T>(
    results: Receiver<(usize, T)>,
    total: usize,
    mut receive: impl FnMut(usize, T) -> Result<()>,
) -> Result<()> {
    let (start, mut drawn) = (Instant::now(), Instant::now());
    let mut bar = None;
    let (mut waiting, mut due) = (BTreeMap::new(), 0);
    while due < total {
        match results.recv_timeout(REDRAW_INTERVAL) {
            Ok((index, result)) => _ = waiting.insert(index, result),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        let done = due + waiting.len();
        if start.elapsed() > PROGRESS_DELAY && drawn.elapsed() < REDRAW_INTERVAL && done < total {
            continue;
        }
        let mut deliver = || {
            while let Some(result) = waiting.remove(&due) {
                receive(due, result)?;
                due += 1;
            }
            anyhow::Ok(())
        };
        if start.elapsed() > PROGRESS_DELAY {
            let bar = bar.get_or_insert_with(|| progress_bar(total));
            bar.set_position(done as u64);
            bar.suspend(deliver)?;
            drawn = Instant::now();
        } else {
            deliver()?;
        }
    }
    Ok(())
}

/// A progress indicator that draws only on a terminal, and clears itself when dropped.
pub(super) fn progress_bar(total: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len}");
    ProgressBar::with_draw_target(Some(total as u64), ProgressDrawTarget::stderr())
        .with_style(style.expect("the template is well formed"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_fails_one_file_and_order_is_kept() {
        let files: Vec<u32> = (0..200).collect();
        let mut seen = Vec::new();
        let job = |&file: &u32| if file == 7 { panic!("planted") } else { Ok(file) };
        let receive = |_: &u32, result: anyhow::Result<u32>| {
            seen.push(result.ok());
            Ok(())
        };
        super::run(&files, job, receive).unwrap();
        let expected: Vec<_> = files.iter().map(|&file| (file != 7).then_some(file)).collect();
        assert_eq!(seen, expected);
    }
}
