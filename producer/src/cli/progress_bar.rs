//! A progress bar that only a terminal sees, and only in a long run.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

/// Does the work while a bar shows its progress, and leaves no trace of the bar.
pub fn show<T>(message: &'static str, work: impl FnOnce(&ProgressBar) -> T) -> T {
    let bar = ProgressBar::hidden().with_message(message);
    if !io::stderr().is_terminal() {
        return work(&bar);
    }
    thread::scope(|scope| {
        let (_working, done) = mpsc::channel::<()>();
        let bar = &bar;
        scope.spawn(move || {
            let outlasts = |time| done.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            if !outlasts(DELAY) {
                return;
            }
            bar.set_style(style(bar));
            bar.set_draw_target(ProgressDrawTarget::stderr());
            while outlasts(TICK) {
                bar.tick();
            }
            bar.finish_and_clear();
        });
        work(bar)
    })
}

fn style(bar: &ProgressBar) -> ProgressStyle {
    let template = match bar.length() {
        Some(_) => "{msg} [{bar:30}] {pos}/{len} {elapsed}",
        None => "{msg} {spinner} {elapsed}",
    };
    ProgressStyle::with_template(template)
        .unwrap_or_else(|_| ProgressStyle::default_bar())
        .progress_chars("=> ")
}
