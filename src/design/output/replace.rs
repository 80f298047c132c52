//! Replaces one file in one step.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::{Error, Result};

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

/// Writes a file so that it holds either its old bytes or all the new ones.
///
/// A file that exists keeps its permissions, and a link stays a link. A pipe or a device, such as
/// `/dev/stdout`, is written to as it is.
pub fn write_file(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<()> {
    let (path, bytes) = (path.as_ref(), bytes.as_ref());
    let written = match replaceable_file(path) {
        Some(file) => replace(&file, bytes),
        // Opening it again would give it a position of its own, and the shell's next write would cover ours.
        None if is_stdout(path) => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
        None => File::options().append(true).open(path).and_then(|mut file| file.write_all(bytes)),
    };
    written.map_err(|cause| Error::io("write", path, cause))
}

/// Refuses a path that [`write_file`] could not write, and leaves it as it is.
pub fn check_writable(path: &Path) -> Result<()> {
    let checked = match replaceable_file(path) {
        Some(file) => replacement(&file).map(drop),
        None if path.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        // Opening a pipe would end its reader's wait.
        None => Ok(()),
    };
    checked.map_err(|cause| Error::io("write", path, cause))
}

/// Whether `path` is this program's standard output.
pub fn is_stdout(path: &Path) -> bool {
    // Other paths are not opened, since opening a named pipe waits for its writer.
    path.starts_with("/dev")
        && Handle::from_path(path).is_ok_and(|file| Handle::stdout().is_ok_and(|stdout| file == stdout))
}

/// Follows links to a plain file, or to a name that is free.
fn replaceable_file(path: &Path) -> Option<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        // `/dev/stdout` may lead on to a plain file, which the shell holds open.
        let folder = folder_of(&path);
        if folder.canonicalize().is_ok_and(|real| real.starts_with("/proc") || real == Path::new("/dev/fd")) {
            return None;
        }
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return fs::metadata(&path).map_or(true, |found| found.is_file()).then_some(path),
        }
    }
    None
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut new = replacement(path)?;
    new.as_file_mut().write_all(bytes)?;
    new.persist(path)?;
    Ok(())
}

/// An empty file beside `path`, fit to take its place.
fn replacement(path: &Path) -> io::Result<NamedTempFile> {
    // Opening the old file shows that we may write it; a rename would not ask.
    let permissions = match File::options().write(true).open(path) {
        Ok(old) => Some(old.metadata()?.permissions()),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
        Err(cause) => return Err(cause),
    };
    // `tempfile` would make a private file, where `create_new` follows the umask.
    let new = tempfile::Builder::new()
        .prefix(".gatewright-")
        .make_in(folder_of(path), |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        new.as_file().set_permissions(permissions)?;
    }
    Ok(new)
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    fn mode(path: &Path) -> u32 {
        fs::metadata(path).unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn a_file_is_replaced_whole_and_keeps_its_permissions_and_links() {
        let root = tempfile::tempdir().unwrap();
        let [file, link, plain] = ["file", "link", "plain"].map(|name| root.path().join(name));
        symlink("file", &link).unwrap();
        write_file(&link, "old").unwrap();
        fs::write(&plain, "").unwrap();
        assert_eq!(mode(&file), mode(&plain));

        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        let reader = File::open(&file).unwrap();
        write_file(&link, "new").unwrap();
        assert_eq!(io::read_to_string(reader).unwrap(), "old");
        assert_eq!((fs::read_to_string(&file).unwrap().as_str(), mode(&file)), ("new", 0o640));
        assert!(link.is_symlink());
        assert_eq!(fs::read_dir(root.path()).unwrap().count(), 3);
    }

    #[test]
    fn an_open_descriptor_is_written_through() {
        let (reader, writer) = io::pipe().unwrap();
        write_file(format!("/dev/fd/{}", writer.as_raw_fd()), "piped").unwrap();
        drop(writer);
        assert_eq!(io::read_to_string(reader).unwrap(), "piped");

        let mut log = tempfile::NamedTempFile::new().unwrap();
        log.write_all(b"first ").unwrap();
        write_file(format!("/dev/fd/{}", log.as_raw_fd()), "second").unwrap();
        assert_eq!(fs::read_to_string(log.path()).unwrap(), "first second");
    }

    #[test]
    fn a_path_that_cannot_be_a_file_is_an_error() {
        let root = tempfile::tempdir().unwrap();
        symlink("loop", root.path().join("loop")).unwrap();
        for path in ["", "missing/file", "loop"].map(|name| root.path().join(name)) {
            let error = write_file(&path, "text").unwrap_err();
            assert!(error.message().starts_with(&format!("cannot write {}: ", path.display())), "{error}");
        }
    }
}
