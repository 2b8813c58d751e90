//! The processes of a pipeline, and the streams between them.

use std::fs::File;
use std::io;
use std::process::{Child, ExitStatus, Stdio};
use std::time::Duration;

const LONGEST_NAP: Duration = Duration::from_millis(5);

/// Waits for `child` to end. If `is_over` comes true first, it is left running and there is no status.
pub(crate) fn wait_until(child: &mut Child, is_over: impl Fn() -> bool) -> io::Result<Option<ExitStatus>> {
    let mut nap = LONGEST_NAP / 32;
    loop {
        match child.try_wait()? {
            None if !is_over() => std::thread::sleep(nap),
            status => return Ok(status),
        }
        nap = LONGEST_NAP.min(nap * 2);
    }
}

/// Processes that do not outlive their pipeline.
pub(super) struct Children(pub(super) Vec<Child>);

impl Drop for Children {
    fn drop(&mut self) {
        for child in &mut self.0 {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

/// Unlike `Stdio`, it can be duplicated for `2>&1`.
pub(super) enum Stream {
    Nothing,
    File(File),
    Reader(io::PipeReader),
    Writer(io::PipeWriter),
}

impl Stream {
    pub(super) fn try_clone(&self) -> io::Result<Self> {
        match self {
            Self::Nothing => Ok(Self::Nothing),
            Self::File(file) => file.try_clone().map(Self::File),
            Self::Reader(reader) => reader.try_clone().map(Self::Reader),
            Self::Writer(writer) => writer.try_clone().map(Self::Writer),
        }
    }
}

impl From<Stream> for Stdio {
    fn from(stream: Stream) -> Self {
        match stream {
            Stream::Nothing => Self::null(),
            Stream::File(file) => file.into(),
            Stream::Reader(reader) => reader.into(),
            Stream::Writer(writer) => writer.into(),
        }
    }
}
