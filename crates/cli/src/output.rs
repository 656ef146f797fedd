//! Where output goes. A regular file is written whole or not at all, and anything else is written through.

use atomic_write_file::AtomicWriteFile;
use same_file::Handle;
use std::fs::{File, Metadata, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// The regular files that this run has read.
static INPUTS: Mutex<Vec<Handle>> = Mutex::new(Vec::new());

/// From now on, no output may take this file's place, by whichever name.
pub(crate) fn protect(input: io::Result<Handle>) {
    let is_regular = |input: &Handle| {
        input
            .as_file()
            .metadata()
            .is_ok_and(|found| found.is_file())
    };
    if let (Some(input), Ok(mut inputs)) = (input.ok().filter(is_regular), INPUTS.lock()) {
        inputs.push(input);
    }
}

fn is_input(path: &Path) -> bool {
    Handle::from_path(path)
        .is_ok_and(|file| INPUTS.lock().is_ok_and(|inputs| inputs.contains(&file)))
}

/// A place that has been found fit for output. Get it before the work, so that no work is done in vain.
pub struct Destination {
    /// As the user gave it.
    pub name: PathBuf,
    /// `None` for a regular file, which need not be there yet.
    pub stream: Option<File>,
    pub is_standard_output: bool,
}

impl Destination {
    /// Makes no file. As a shell's `>` does, it waits until a FIFO has a reader.
    pub fn open(path: &Path) -> io::Result<Destination> {
        let target = |stream, is_standard_output| Destination {
            name: path.into(),
            stream,
            is_standard_output,
        };
        let is_stream = is_stream(path);
        if is_dash(path) || (is_stream && is_standard_output(path)) {
            // A handle of its own, because the command's thread holds the lock of `io::stdout`.
            return Ok(target(Some(Handle::stdout()?.as_file().try_clone()?), true));
        }
        let opened = writable(path).map_err(|error| named(path, error))?;
        Ok(target(opened.filter(|_| is_stream), false))
    }

    /// For [`Destination::write`], which also needs to make a file in the folder.
    pub fn whole(path: &Path) -> io::Result<Destination> {
        let target = Destination::open(path)?;
        if target.stream.is_none() {
            AtomicWriteFile::open(followed(path))
                .and_then(AtomicWriteFile::discard)
                .map_err(|error| {
                    let why = format!(
                        "no file can be made in its folder ({error}); name a file elsewhere"
                    );
                    named(path, io::Error::new(error.kind(), why))
                })?;
        }
        Ok(target)
    }

    /// A regular file keeps what it held until all that `write` gives is on the disk.
    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let attempt = || {
            if let Some(stream) = &self.stream {
                let mut stream = BufWriter::new(stream);
                return write(&mut stream).and_then(|()| stream.flush());
            }
            // The work may have taken days, so the name is looked at again.
            if is_stream(&self.name) {
                return Err(io::Error::other("it is no longer a regular file"));
            }
            writable(&self.name)?;
            let mut file = BufWriter::new(AtomicWriteFile::open(followed(&self.name))?);
            write(&mut file)?;
            file.into_inner()?.commit()
        };
        attempt().map_err(|error| named(&self.name, error))
    }
}

fn named(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

/// Opens what is there without changing it. `None` if nothing is there, but its folder is.
fn writable(path: &Path) -> io::Result<Option<File>> {
    match path.metadata() {
        Ok(found) if found.is_dir() => Err(io::Error::other("it is a folder; name a file in it")),
        Ok(found) if found.is_file() && is_input(path) => Err(io::Error::other(
            "this command reads it, and writing would destroy it; name another file",
        )),
        // The system would let root write it, and would let anyone put another file in its place.
        Ok(found) if found.permissions().readonly() => Err(io::Error::other(
            "it is read-only; allow writing with `chmod u+w`, or name another file",
        )),
        Ok(_) => File::options().append(true).open(path).map(Some),
        Err(error) if error.kind() == io::ErrorKind::NotFound => match folder(&followed(path)) {
            folder if folder.is_dir() => Ok(None),
            folder => Err(io::Error::other(format!(
                "there is no folder {}; make it first",
                folder.display()
            ))),
        },
        Err(error) => Err(error),
    }
}

pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether this is `-`, a FIFO, a device or an open descriptor such as `/dev/fd/3`, none of which may be replaced.
pub fn is_stream(path: &Path) -> bool {
    let is_descriptor = |step: PathBuf| {
        let lists_descriptors = |folder: PathBuf| {
            folder == Path::new("/dev/fd")
                || (folder.starts_with("/proc") && folder.ends_with("fd"))
        };
        folder(&step).canonicalize().is_ok_and(lists_descriptors)
    };
    let is_special = |found: Metadata| !found.is_file() && !found.is_dir();
    is_dash(path)
        || path
            .metadata()
            .is_ok_and(|found| is_special(found) || links(path).any(is_descriptor))
}

/// It does not open the path, which for a FIFO would wait.
#[cfg(unix)]
pub fn is_standard_output(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let (Ok(found), Ok(out)) = (path.metadata(), Handle::stdout()) else {
        return false;
    };
    (found.dev(), found.ino()) == (out.dev(), out.ino())
}

#[cfg(not(unix))]
pub fn is_standard_output(path: &Path) -> bool {
    matches!((Handle::from_path(path), Handle::stdout()), (Ok(found), Ok(out)) if found == out)
}

pub fn folder(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// The path, and each one that its links lead to in turn.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let next = |link: &PathBuf| {
        link.read_link()
            .ok()
            .map(|target| link.with_file_name(target))
    };
    std::iter::successors(Some(path.to_owned()), next).take(MAX_LINKS + 1)
}

/// Where links lead, even if no file is there yet.
pub fn followed(path: &Path) -> PathBuf {
    links(path).last().unwrap_or_default()
}

/// The lock ends when the file is closed or the process ends, however that happens. `name` is what it guards.
pub fn lock(file: io::Result<File>, name: &Path) -> io::Result<File> {
    let file = file?;
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            return Err(io::Error::other(
                "another process is using it; wait for that one, or name another file",
            ));
        }
        // Many clusters' file systems have no locks, and each says so with an error of its own.
        Err(TryLockError::Error(error)) => {
            let name = name.display();
            let _ = writeln!(
                io::stderr(),
                "warning: {name} cannot be locked ({error}); let no other run use it"
            );
        }
    }
    Ok(file)
}
