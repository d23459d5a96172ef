//! The bar that a slow load shows on a terminal.

use std::sync::{Arc, Mutex, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};

use crate::report::{Messages, Progress};

const TEMPLATE: &str = "Loading {msg} [{wide_bar}] {bytes}/{total_bytes}";

pub(super) fn install(messages: &mut Messages) {
    let shown = Mutex::new(None);
    messages.progress = Some(Arc::new(move |progress| {
        update(&mut shown.lock().unwrap_or_else(PoisonError::into_inner), progress);
    }));
}

fn update(shown: &mut Option<ProgressBar>, progress: Option<Progress>) {
    let Some(Progress { file, done, total, .. }) = progress else {
        return shown.take().iter().for_each(ProgressBar::finish_and_clear);
    };
    let bar = shown.get_or_insert_with(|| {
        let style = ProgressStyle::with_template(TEMPLATE).expect("the template is valid");
        ProgressBar::new(total).with_style(style.progress_chars("=> "))
    });
    bar.update(|state| {
        state.set_len(total);
        state.set_pos(done);
    });
    bar.set_message(file.to_string());
}
