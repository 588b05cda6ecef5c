//! Files that are whole or absent, and that show any damage.
//!
//! Each is a JSON object whose first line holds the SHA-256 of all the bytes after that line.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::platform::files::File;
use crate::scratch::{self, Scratch};

const OPENING: &str = "{\"sha256\":\"";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint(String);

impl Fingerprint {
    pub fn of(bytes: impl AsRef<[u8]>) -> Fingerprint {
        Fingerprint(format!("{:x}", Sha256::digest(bytes)))
    }

    pub fn of_file(path: &Path) -> io::Result<Fingerprint> {
        let mut hasher = Sha256::new();
        io::copy(&mut io::BufReader::with_capacity(1 << 16, File::open(path)?), &mut hasher)?;
        Ok(Fingerprint(format!("{:x}", hasher.finalize())))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    fn first_line(&self) -> String {
        format!("{OPENING}{}\",\n", self.0)
    }
}

/// The text of such a file, and its checksum. The record must be an object that has a field.
pub fn with_checksum(record: &impl Serialize) -> (String, Fingerprint) {
    let object = serde_json::to_string(record).expect("our records have a JSON form");
    let rest = format!("{}\n", &object[1..]);
    let checksum = Fingerprint::of(&rest);
    (checksum.first_line() + rest.as_str(), checksum)
}

/// The record in such a file and its checksum, or what is wrong with it.
pub fn decode_checked<T: DeserializeOwned>(bytes: &[u8]) -> Result<(T, Fingerprint), String> {
    let rest = bytes.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let checksum = Fingerprint::of(&bytes[rest..]);
    if bytes[..rest] != *checksum.first_line().as_bytes() {
        return Err(damaged("its checksum does not match"));
    }
    Ok((serde_json::from_slice(bytes).map_err(damaged)?, checksum))
}

/// Whether it could be such a file, even one that is damaged or cut short.
pub fn begins_as_ours(bytes: &[u8]) -> bool {
    bytes.iter().zip(OPENING.as_bytes()).all(|(found, expected)| found == expected)
}

pub fn damaged(cause: impl ToString) -> String {
    format!("is damaged: {}", cause.to_string())
}

/// Turns what is wrong with a file into an error that names it.
pub fn refusal(path: &Path) -> impl Fn(String) -> Error {
    move |flaw| Error::Input(format!("{} {flaw}", path.display()))
}

/// A file's bytes, or `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        bytes => bytes.map(Some).map_err(Error::file("read", path)),
    }
}

/// Gives a file its name only once all of it is on the disk. Of two writers at once, the later one wins.
pub fn save(path: &Path, text: &str) -> Result<()> {
    save_with(path, &|file| file.write_all(text.as_bytes()))
}

pub fn save_with(path: &Path, fill: &dyn Fn(&mut File) -> io::Result<()>) -> Result<()> {
    let attempt = || -> io::Result<()> {
        let folder = path.parent().expect("a job's files are in its folder");
        fs::create_dir_all(folder)?;
        let (draft, mut file) = Scratch::draft_of(path)?;
        fill(&mut file)?;
        file.sync_all()?;
        drop(file);
        draft.rename(path)
    };
    // Where locks do not reach other machines, one of those may have cleared the draft as abandoned.
    let again = |cause: io::Error| if cause.kind() == ErrorKind::NotFound { attempt() } else { Err(cause) };
    attempt().or_else(again).map_err(Error::file("write", path))
}

/// Whether a folder is missing, or holds nothing but drafts.
pub fn is_vacant(folder: &Path) -> Result<bool> {
    match fs::read_dir(folder) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(true),
        entries => {
            let is_draft =
                |entry: fs::DirEntry| entry.file_name().to_string_lossy().starts_with(scratch::PREFIX);
            Ok(entries.map_err(Error::file("read", folder))?.all(|entry| entry.is_ok_and(is_draft)))
        }
    }
}
