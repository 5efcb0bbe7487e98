//! Reading and writing the files that users keep.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

use backon::{BlockingRetryable, ExponentialBuilder};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

use crate::{Error, Problem, ProblemKind, Result, limits};

/// How the name of a file that is still being written starts. A kill may leave one behind, and nothing reads it.
pub(crate) const HALF_WRITTEN: &str = ".hotwit-draft-";

/// Tries again for over a second while another program has the file locked, as spreadsheets and virus scanners do.
pub(crate) fn patiently<T>(attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let waits = ExponentialBuilder::new().with_min_delay(Duration::from_millis(10)).with_max_times(7);
    attempt.retry(waits).when(may_be_locked).call()
}

fn may_be_locked(error: &io::Error) -> bool {
    use io::ErrorKind::{ExecutableFileBusy, PermissionDenied, ResourceBusy, WouldBlock};
    // ERROR_SHARING_VIOLATION and ERROR_LOCK_VIOLATION have no kind. A rename over an open file is denied access.
    matches!(error.kind(), PermissionDenied | ResourceBusy | ExecutableFileBusy | WouldBlock)
        || (cfg!(windows) && matches!(error.raw_os_error(), Some(32 | 33)))
}

pub(crate) fn remove(path: &Path) -> io::Result<()> {
    patiently(|| std::fs::remove_file(path))
}

/// Opens a file that others may have open or locked too, and leaves what is in it.
#[cfg(feature = "tuning")]
pub(crate) fn open_shared(path: &Path) -> Result<File> {
    let attempt = || {
        std::fs::create_dir_all(folder_of(path))?;
        patiently(|| File::options().write(true).create(true).truncate(false).open(path))
    };
    attempt().map_err(Error::file(path))
}

/// In place, since Windows may refuse to replace a file that is being added to.
#[cfg(feature = "tuning")]
pub(crate) fn empty(path: &Path) -> Result<()> {
    open_shared(path)?.set_len(0).map_err(Error::file(path))
}

/// Replaces a file in one step, so that a crash leaves the old contents or the new.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let attempt = || {
        // A rename would go through whatever the file's own permissions say.
        let held = path.metadata().ok();
        if held.as_ref().is_some_and(|held| !held.is_file() || held.permissions().readonly()) {
            return Err(io::Error::new(
                io::ErrorKind::PermissionDenied,
                "this is read-only, or is not a file",
            ));
        }
        let draft = draft(path, bytes)?;
        held.map_or(Ok(()), |held| draft.as_file().set_permissions(held.permissions()))?;
        // Unlike `persist`, this goes through on Windows while another hotwit is reading the file.
        let draft = draft.into_temp_path();
        patiently(|| std::fs::rename(&draft, path)).map_err(with_any_lock_named)?;
        // So that the new name outlasts a power cut too. Not every system can, and the file is whole either way.
        let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
        Ok(())
    };
    attempt().map_err(Error::file(path))
}

/// As [`write`], but never over another file.
pub(crate) fn write_new(path: &Path, bytes: &[u8]) -> Result<()> {
    let attempt = || Ok(draft(path, bytes)?.persist_noclobber(path).map(drop)?);
    patiently(attempt).map_err(Error::file(path))
}

/// Windows says only that access is denied.
fn with_any_lock_named(error: io::Error) -> io::Error {
    if !cfg!(windows) || !may_be_locked(&error) {
        return error;
    }
    io::Error::new(
        error.kind(),
        "another program has this open, so it is as it was; close it there, and try again",
    )
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn draft(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = folder_of(path);
    std::fs::create_dir_all(folder)?;
    // Opened as an ordinary file, because a temporary one would be readable by its owner alone.
    let draft =
        tempfile::Builder::new().prefix(HALF_WRITTEN).make_in(folder, |draft| File::create_new(draft))?;
    draft.as_file().write_all(bytes)?;
    draft.as_file().sync_all().map(|()| draft)
}

/// Reads a file of a stored format. A device or a named pipe might never end, so it is refused.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let held = path.metadata().map_err(Error::file(path))?;
    if !held.is_file() {
        return Err(Error::refused(format!("{} is not a file", path.display())));
    }
    check_stored_size(&path.display().to_string(), held.len())?;
    patiently(|| std::fs::read(path)).map_err(Error::file(path))
}

pub(crate) fn check_stored_size(file: &str, bytes: u64) -> Result<(), Problem> {
    if bytes <= limits::STORED_BYTES {
        return Ok(());
    }
    Err(Problem::new(format!("{file} holds more than {} GB, which is the limit", limits::STORED_BYTES >> 30)))
}

pub(crate) fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    let mut packer = flate2::bufread::GzEncoder::new(bytes, flate2::Compression::default());
    packer.read_to_end(&mut packed).expect("a slice can always be read");
    packed
}

pub(crate) fn gunzip(file: &str, packed: &[u8]) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    let unpacked =
        flate2::bufread::GzDecoder::new(packed).take(limits::STORED_BYTES + 1).read_to_end(&mut bytes);
    unpacked.map_err(|cause| Problem::new(format!("{file} is damaged: {cause}")))?;
    check_stored_size(file, bytes.len() as u64).map(|()| bytes)
}

/// Bytes as text: UTF-8, unless a byte-order mark says otherwise.
pub(crate) fn decode(file: &str, bytes: &[u8]) -> Result<String, Problem> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let line = text.lines().position(|line| line.contains('\u{fffd}')).unwrap_or(0) + 1;
        return Err(Problem::at(file, line as u32, "this is not UTF-8 text; save the file as UTF-8"));
    }
    Ok(text.into_owned())
}

/// Parses JSON, naming the key and line at fault.
pub(crate) fn parse_json<T: DeserializeOwned>(file: &str, text: &str) -> Result<T, Problem> {
    let mut reader = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut reader).map_err(|error| {
        Problem::at(file, error.inner().line() as u32, error.to_string().replace(".?:", ":"))
    })?;
    reader.end().map_err(|error| Problem::at(file, error.line() as u32, error.to_string()))?;
    Ok(value)
}

/// JSON for another program, which on Windows is likely to read it in the system's code page.
pub(crate) fn in_ascii(json: String) -> String {
    if json.is_ascii() {
        return json;
    }
    let mut escaped = String::with_capacity(2 * json.len());
    for unit in json.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => escaped.push(byte.into()),
            _ => escaped += &format!("\\u{unit:04x}"),
        }
    }
    escaped
}

/// A stored format: JSON with `format` and `version` beside its own keys.
pub(crate) trait Stored: Serialize + DeserializeOwned {
    const FORMAT: &'static str;
    const VERSION: u32;

    fn to_json(&self) -> Vec<u8> {
        #[derive(Serialize)]
        struct Labelled<'a, T> {
            format: &'static str,
            version: u32,
            #[serde(flatten)]
            body: &'a T,
        }
        let labelled = Labelled { format: Self::FORMAT, version: Self::VERSION, body: self };
        serde_json::to_vec(&labelled).expect("stored types have only text keys")
    }

    fn from_json(file: &str, bytes: &[u8]) -> Result<Self> {
        #[derive(serde::Deserialize)]
        struct Label {
            format: Option<String>,
            version: Option<u32>,
        }
        let text = decode(file, bytes)?;
        let label: Label = parse_json(file, &text)?;
        if label.format.as_deref() != Some(Self::FORMAT) {
            return Err(Problem::at(file, 1, format!("this is not a {} file", Self::FORMAT)).into());
        }
        check_version(file, label.version.unwrap_or(0), Self::VERSION)?;
        Ok(parse_json(file, &text)?)
    }

    fn read(path: &Path) -> Result<Self> {
        Self::from_json(&path.display().to_string(), &read(path)?)
    }
}

/// Refuses a format version that this release cannot read.
pub(crate) fn check_version(file: &str, found: u32, newest: u32) -> Result<(), Problem> {
    if (1..=newest).contains(&found) {
        return Ok(());
    }
    let message = format!("format version is {found}, and the newest known is {newest}");
    if found > newest {
        return Err(
            Problem::at(file, 1, message + "; it needs a newer hotwit").of_kind(ProblemKind::NewerFormat)
        );
    }
    Err(Problem::at(file, 1, message))
}
