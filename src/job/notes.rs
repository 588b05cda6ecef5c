//! What is kept of a part that is not finished: the best board, the bound, and the engines' notes.
//!
//! A note's file is its lists, each after its length, as 64-bit words with the low byte first. Then comes the SHA-256
//! of its name and all those bytes.

use std::fs::{self, File};
use std::io::{BufReader, BufWriter, Read, Write};
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::checksum::{self, Fingerprint, with_checksum};
use super::folder::{BOUND, Job, announce};
use super::format::BoundRecord;
use crate::answer::Witness;
use crate::error::Result;
use crate::runtime::{Control, Note, Notebook, Schedule};
use crate::scratch::locked;

const NOTES: &str = "notes";
/// How often a better board or bound is looked for.
const STANDING_EVERY: Duration = Duration::from_millis(100);
/// The words that are read or written at once.
const BLOCK: usize = 1 << 12;
const CHECKSUM_BYTES: u64 = 32;

#[derive(Debug)]
pub struct PartNotes {
    job_folder: PathBuf,
    folder: PathBuf,
    was_blank: bool,
    /// The job's fingerprint, if this part's bound holds for the whole job and rests on no outsider's word.
    bounded_job: Option<Fingerprint>,
    schedule: Schedule,
    /// The values of the best board and of the bound that the folder is known to hold.
    saved: Mutex<(Option<i64>, Option<i64>)>,
}

impl PartNotes {
    pub fn new(job: &Job, part: usize, best: Option<&Witness>, keeps_bound: bool) -> PartNotes {
        let folder = job.folder.join(NOTES).join(part.to_string());
        PartNotes {
            job_folder: job.folder.clone(),
            was_blank: !folder.exists(),
            folder,
            bounded_job: keeps_bound.then(|| job.fingerprint.clone()),
            schedule: Schedule::every(STANDING_EVERY),
            saved: Mutex::new((best.and_then(|best| best.value), job.inquiry().limit)),
        }
    }

    /// Saves the best board and the bound, if they have moved. Whoever reads the board has it refereed.
    pub fn save_standing(&self, control: &Control) -> Result<()> {
        let (progress, mut saved) = (control.progress(), locked(&self.saved));
        if progress.best.is_some()
            && progress.best != saved.0
            && let Some(board) = control.best_placement()
        {
            announce(&self.job_folder, &Witness { board, value: progress.best })?;
            saved.0 = progress.best;
        }
        if progress.bound != saved.1
            && let (Some(job), Some(limit)) = (self.bounded_job.clone(), progress.bound)
        {
            checksum::save(&self.job_folder.join(BOUND), &with_checksum(&BoundRecord { job, limit }).0)?;
            saved.1 = progress.bound;
        }
        Ok(())
    }

    /// For a part whose result is saved.
    pub fn discard(&self) {
        let _ = fs::remove_dir_all(&self.folder);
        let _ = fs::remove_dir(self.job_folder.join(NOTES));
    }
}

impl Notebook for PartNotes {
    fn was_blank(&self) -> bool {
        self.was_blank
    }

    fn read(&self, name: &str, room: usize) -> Option<Note> {
        let file = File::open(self.folder.join(name)).ok()?;
        let size = file.metadata().ok()?.len().checked_sub(CHECKSUM_BYTES)?;
        let mut words_left = usize::try_from(size).ok().filter(|&size| size <= room)? / 8;
        let (mut file, mut digest) = (BufReader::new(file), Sha256::new_with_prefix(name));
        let mut block = vec![0; 8 * BLOCK];
        let mut read_words = |length: usize| {
            let mut words = Vec::with_capacity(length);
            while words.len() < length {
                let bytes = &mut block[..8 * BLOCK.min(length - words.len())];
                file.read_exact(bytes).ok()?;
                digest.update(&bytes);
                words.extend(bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)));
            }
            Some(words)
        };
        let mut note = Note::new();
        while words_left > 0 {
            let length = usize::try_from(read_words(1)?[0]).ok()?;
            words_left = (words_left - 1).checked_sub(length)?;
            note.push(read_words(length)?);
        }
        let mut checksum = Vec::new();
        file.read_to_end(&mut checksum).ok()?;
        (checksum == digest.finalize()[..]).then_some(note)
    }

    fn write(&self, name: &str, note: &[&[u64]]) -> Result<()> {
        checksum::save_with(&self.folder.join(name), &|file| {
            let (mut file, mut digest) = (BufWriter::new(file), Sha256::new_with_prefix(name));
            for list in note {
                for words in [&[list.len() as u64][..]].into_iter().chain(list.chunks(BLOCK)) {
                    let bytes: Vec<_> = words.iter().map(|word| word.to_le_bytes()).collect();
                    digest.update(bytes.as_flattened());
                    file.write_all(bytes.as_flattened())?;
                }
            }
            file.write_all(&digest.finalize())?;
            file.flush()
        })
    }

    fn keep_up(&self, control: &Control) {
        if self.schedule.is_due() {
            self.schedule.write(control, || self.save_standing(control));
        }
    }
}
