//! Where output goes. A regular file is written whole or not at all, and anything else is written through.

use atomic_write_file::AtomicWriteFile;
use same_file::Handle;
use std::fs::{File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// The regular files that this run has read.
static INPUTS: Mutex<Vec<Handle>> = Mutex::new(Vec::new());

/// From now on, no output may take this file's place, by whichever name.
pub(crate) fn protect(input: io::Result<Handle>) {
    if let Ok(input) = input
        && input
            .as_file()
            .metadata()
            .is_ok_and(|found| found.is_file())
        && let Ok(mut inputs) = INPUTS.lock()
    {
        inputs.push(input);
    }
}

/// Whether the path leads to a file that this run has read.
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
    /// Checks that the path can be written, and opens it if it is a stream. It makes no file. As a shell's `>` does, it waits
    /// until a FIFO has a reader.
    pub fn open(path: &Path) -> io::Result<Destination> {
        let is_stream = is_stream(path);
        let is_standard_output = is_dash(path) || (is_stream && is_standard_output(path));
        let stream = if is_standard_output {
            // A handle of its own, because the command's thread holds the lock of `io::stdout`.
            Some(Handle::stdout()?.as_file().try_clone()?)
        } else {
            let opened = writable(path).map_err(|error| named(path, error))?;
            if is_stream { opened } else { None }
        };
        Ok(Destination {
            name: path.into(),
            stream,
            is_standard_output,
        })
    }

    /// As [`Destination::open`], and checks that a file can be made in the folder, which [`Destination::write`] needs.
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

    /// Writes all that `write` gives. A regular file keeps what it held until that is on the disk.
    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let written = match &self.stream {
            Some(stream) => {
                let mut stream = BufWriter::new(stream);
                write(&mut stream).and_then(|()| stream.flush())
            }
            None => replace_file(&self.name, write),
        };
        written.map_err(|error| named(&self.name, error))
    }
}

/// Puts a new file in the place of a regular one, once `write` has filled it.
fn replace_file(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    // The work may have taken days, so the name is looked at again.
    if is_stream(path) {
        return Err(io::Error::other("it is no longer a regular file"));
    }
    writable(path)?;
    let mut file = BufWriter::new(AtomicWriteFile::open(followed(path))?);
    write(&mut file)?;
    file.into_inner()?.commit()
}

/// The error, with the path before its message.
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
    if is_dash(path) {
        return true;
    }
    let Ok(found) = path.metadata() else {
        return false;
    };
    let is_special = !found.is_file() && !found.is_dir();
    is_special || links(path).any(|step| is_descriptor(&step))
}

/// Whether the path is in a folder that lists open descriptors.
fn is_descriptor(path: &Path) -> bool {
    let Ok(folder) = folder(path).canonicalize() else {
        return false;
    };
    folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
}

/// Whether the path leads where standard output goes. It does not open the path, which for a FIFO would wait.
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

/// The folder that holds the path, which for a bare name is `.`.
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

/// Locks a file that guards `name`, and fails if another process has it. The lock ends when the file is closed or the
/// process ends, however that happens.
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
