//! A proof's file, which may be compressed by gzip.
//!
//! Each write is then a *member* of its own. Any reader of gzip takes the members end to end, so there is no stream to
//! finish, and any number of handles can take turns.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;

use crate::platform::files::File;

/// Harder work would take longer than finding the proof, and save a fifth.
const LEVEL: Compression = Compression::new(2);

/// Write to it in large pieces.
pub struct ProofFile {
    file: File,
    is_compressed: bool,
}

pub fn compressed_name(name: &str) -> String {
    format!("{name}.gz")
}

pub fn decompressed(file: impl BufRead + Send) -> impl BufRead + Send {
    BufReader::with_capacity(1 << 16, MultiGzDecoder::new(file))
}

impl ProofFile {
    pub fn create(folder: &Path, name: &str, is_compressed: bool) -> io::Result<ProofFile> {
        let name = if is_compressed { compressed_name(name) } else { name.into() };
        Ok(ProofFile { file: File::create(folder.join(name))?, is_compressed })
    }

    pub fn plain(file: File) -> ProofFile {
        ProofFile { file, is_compressed: false }
    }

    /// Another handle, which goes on from where any has stopped.
    pub fn try_clone(&self) -> io::Result<ProofFile> {
        Ok(ProofFile { file: self.file.try_clone()?, is_compressed: self.is_compressed })
    }

    /// Adds all that a plain file holds.
    pub fn append(&mut self, path: &Path) -> io::Result<()> {
        self.copy(&mut File::open(path)?)
    }

    fn copy(&mut self, text: &mut impl Read) -> io::Result<()> {
        if !self.is_compressed {
            return io::copy(text, &mut self.file).map(drop);
        }
        let mut member = GzEncoder::new(&self.file, LEVEL);
        io::copy(text, &mut member)?;
        member.finish().map(drop)
    }
}

impl Write for ProofFile {
    fn write(&mut self, mut bytes: &[u8]) -> io::Result<usize> {
        let length = bytes.len();
        if self.is_compressed { self.copy(&mut bytes).map(|()| length) } else { self.file.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
