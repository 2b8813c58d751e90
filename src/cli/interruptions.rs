//! The signals that ask a subcommand to stop.

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

pub(super) const INTERRUPTIONS: [i32; 4] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM];

/// Those that may be caught. Under `nohup`, a hang-up must go on being ignored.
pub(super) fn not_ignored() -> impl Iterator<Item = i32> {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    INTERRUPTIONS.into_iter().filter(move |signal| ignored.unwrap_or(0) >> (signal - 1) & 1 == 0)
}
